// Widens a patch to the whole functions that it changes. Blocks are told by indentation, so it needs no parser and no git.

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  lines: string[];
  /** The first line of the class or long function that it lies in. */
  heading?: string;
}

export const CONTEXT_LINES = 3;
/** Of a longer function, only the blocks that hold a change are shown. */
const LONGEST_FUNCTION = 300;

/** A block that holds functions, and is none. */
const CONTAINER =
  /^\s*(?:[a-z]+(?:\([\w: ]+\))? )*(?:class|interface|impl|trait|mod|module|namespace|object)[ <]|^\s*(?:RSpec\.)?(?:describe|context|suite)\b/;
/** These may stand at any indentation. */
const ASIDE = /^\s*(?:$|\/\/|#\s|#(?:if|else|elif|endif|define|pragma))/;
/** These go on with the block before them, at its own indentation. */
const CONTINUES = /^\s*(?:[)\]{}]|(?:end|where|else|elif|except|finally|rescue|ensure)\b)/;

/** `lines` is the whole file as one hunk: each line starts with " ", "-" or "+", or with "\" for a remark. */
export function functionHunks(lines: string[]): Hunk[] {
  const isChanged = (line: string): boolean => /^[-+]/.test(line);
  const code = lines.map((line) => (line.startsWith("\\") ? "" : line.slice(1)));
  const shown = lines.map((_, at) =>
    lines.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).some(isChanged),
  );
  const visit = (from: number, to: number): void => {
    for (const [start, end] of blocks(code, from, to)) {
      if (!lines.slice(start, end).some(isChanged)) continue;
      const isWhole = end - start <= LONGEST_FUNCTION && !CONTAINER.test(code[start] ?? "");
      shown.fill(true, start, isWhole ? end : start + 1);
      if (!isWhole) visit(start + 1, end);
    }
  };
  visit(0, lines.length);
  // A hunk with no change would spoil the patch, so a block's first line becomes the next hunk's heading.
  return hunksOf(lines, shown).flatMap((hunk, at, all) => {
    const before = all[at - 1]?.lines ?? [];
    const heading = before.some(isChanged) ? undefined : before.at(-1)?.trim();
    return hunk.lines.some(isChanged) ? { ...hunk, heading } : [];
  });
}

/** Each statement in a range, with all that is indented under it. */
function blocks(code: string[], from: number, to: number): [start: number, end: number][] {
  const found: [number, number][] = [];
  let indent = Number.POSITIVE_INFINITY;
  for (let at = from; at < to; at++) {
    const line = code[at] ?? "";
    if (ASIDE.test(line)) continue;
    const depth = line.search(/\S/);
    const last = found.at(-1);
    if (last && (depth > indent || (depth === indent && CONTINUES.test(line)))) last[1] = at + 1;
    else if (!CONTINUES.test(line)) {
      found.push([at, at + 1]);
      indent = depth;
    }
  }
  return found;
}

function hunksOf(lines: string[], shown: boolean[]): Hunk[] {
  const hunks: Hunk[] = [];
  let open: Hunk | null = null;
  let [oldStart, newStart] = [1, 1];
  for (const [at, line] of lines.entries()) {
    const [inOld, inNew] = [Number(/^[ -]/.test(line)), Number(/^[ +]/.test(line))];
    if (!(line.startsWith("\\") ? open : shown[at])) open = null;
    else {
      if (!open) {
        open = { oldStart, oldLines: 0, newStart, newLines: 0, lines: [] };
        hunks.push(open);
      }
      open.lines.push(line);
      open.oldLines += inOld;
      open.newLines += inNew;
    }
    oldStart += inOld;
    newStart += inNew;
  }
  return hunks;
}
