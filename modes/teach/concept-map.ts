import type { Badge } from "cs-scientist/mode";

export interface MapConcept {
  id: string;
  name: string;
  needs: string[];
  badge: Badge;
  goal: boolean;
  onRoute: boolean;
}

const BOX = { width: 176, height: 72 };
const GAP = { x: 24, y: 40 };
const PITCH = { x: BOX.width + GAP.x, y: BOX.height + GAP.y };
/** More would not fit a phone at a size that can be read. */
const MOST_IN_ROW = 2;
const MARGIN = 2;
const LINE_COLUMNS = 22;
const COLOURS = { pass: "var(--pass)", fail: "var(--fail)", pending: "var(--muted)" };
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/u;

/** Lays the concepts out from the top down, each below all that it needs. The map has no cycle. */
export function drawMap(concepts: MapConcept[]): object {
  const rows = rowsOf(concepts);
  const width = Math.max(...rows.map(({ length }) => length), 1) * PITCH.x + GAP.x;
  const leftOf = (row: number): number => (width - (rows[row]?.length ?? 0) * PITCH.x + GAP.x) / 2;
  const topOf = (row: number): number => MARGIN + row * PITCH.y;
  const boxes = rows.flatMap((members, row) =>
    members.map((concept, at) => ({ ...concept, row, x: leftOf(row) + at * PITCH.x, y: topOf(row) })),
  );
  type Box = (typeof boxes)[number];

  // An arrow crosses a row through a gap, or it would seem to start at the box that hides it.
  const arrow = (from: Box, to: Box): string => {
    const end = to.x + BOX.width / 2;
    let [x, y] = [from.x + BOX.width / 2, from.y + BOX.height];
    let path = `M${x} ${y}`;
    const bend = (toX: number, toY: number): string => `C${x} ${y + GAP.y / 2} ${toX} ${y + GAP.y / 4} ${toX} ${toY}`;
    for (let row = from.row + 1; row < to.row; row++) {
      const first = leftOf(row) - GAP.x / 2;
      const nearest = Math.round(((x + end) / 2 - first) / PITCH.x);
      const lane = first + PITCH.x * Math.max(0, Math.min(nearest, rows[row]?.length ?? 0));
      path += `${bend(lane, topOf(row))}v${BOX.height}`;
      [x, y] = [lane, topOf(row) + BOX.height];
    }
    return `${path}${bend(end, to.y - 8)}v7`;
  };
  return {
    width,
    height: Math.max(0, topOf(rows.length) - GAP.y + MARGIN),
    arrows: boxes.flatMap((to) => boxes.filter(({ id }) => to.needs.includes(id)).map((from) => arrow(from, to))),
    boxes: boxes.map((box) => ({
      ...box,
      ...BOX,
      middle: BOX.width / 2,
      colour: COLOURS[box.badge.tone],
      lines: wrapped(box.name).map((text, at, { length }) => ({ text, y: 39 - 8 * length + 17 * at })),
    })),
  };
}

function rowsOf(concepts: MapConcept[]): MapConcept[][] {
  const rows: MapConcept[][] = [];
  const placed = new Map<string, number>();
  const place = (concept: MapConcept): number => {
    const known = placed.get(concept.id);
    if (known !== undefined) return known;
    let row = Math.max(-1, ...concepts.filter(({ id }) => concept.needs.includes(id)).map(place)) + 1;
    while (rows[row]?.length === MOST_IN_ROW) row++;
    rows[row] = [...(rows[row] ?? []), concept];
    placed.set(concept.id, row);
    return row;
  };
  for (const concept of concepts) place(concept);
  return rows;
}

/** Two lines at most, since SVG text does not wrap. */
function wrapped(name: string): string[] {
  const [first, rest] = cut(name.replace(/\s+/g, " "));
  if (!rest) return [first];
  const [second, more] = cut(rest);
  return [first, more ? `${second}…` : second];
}

function cut(text: string): [string, string] {
  let [columns, end] = [0, 0];
  for (const character of text) {
    columns += WIDE.test(character) ? 2 : 1;
    if (columns > LINE_COLUMNS) {
      const space = text.lastIndexOf(" ", end);
      const at = space > end / 3 ? space : end;
      return [text.slice(0, at), text.slice(at).trim()];
    }
    end += character.length;
  }
  return [text, ""];
}
