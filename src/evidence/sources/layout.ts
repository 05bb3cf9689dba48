// Agents' search tools leave out lines much longer than this, and a phrase is easier to find the fewer breaks there are.
const WIDTH = 400;

/** Text for line-based tools. No word changes, but for a line that would pass for a page marker. */
export function layOut(text: string): string {
  return text
    .replace(/\r\n?|[\f\v\u0085\u2028\u2029]/g, "\n")
    .replace(/[^\P{Cc}\n\t]|\ufeff/gu, "")
    .split("\n")
    .flatMap((line) => wrap(line.trimEnd()))
    .join("\n")
    .replace(/\[\[(page \d+)\]\]/g, "[ [$1] ]")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}

function wrap(line: string): string[] {
  const lines: string[] = [];
  let start = 0;
  while (line.length - start > WIDTH) {
    const end = start + breakIn(line.slice(start, start + WIDTH));
    lines.push(line.slice(start, end).trimEnd());
    start = end;
  }
  lines.push(line.slice(start));
  return lines;
}

function breakIn(piece: string): number {
  // Not after a dash: at a line's end it would read as hyphenation, which quote matching forgives.
  const best = piece.match(/^.*(?:[^\s\p{Pd}][ \t]|[。、，；！？])/su)?.[0].length;
  return best ?? (/[\ud800-\udbff]$/.test(piece) ? piece.length - 1 : piece.length);
}
