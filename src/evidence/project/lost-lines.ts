// Whether what a person wrote is still in a file that somebody else has edited since.

/** `some` of their lines are gone, or `most` of one passage. */
export type Loss = "none" | "some" | "most";

/** What lines of code have in common, whatever they say. */
const SYNTAX =
  /^(?:[^\p{L}\p{N}]+|export|default|import|from|const|let|var|function|func|fn|def|class|async|await|return|public|private|static|pub|self|this|if|for|in)$/u;

/**
 * Their work took the file from `earlier` to `theirs`. A line that was only reworded or laid out anew is not lost, and
 * nor is one that is now `elsewhere`.
 */
export function lossOf(earlier: string, theirs: string, now: string, elsewhere = ""): Loss {
  const [old, own, present] = [earlier, theirs, now].map(linesOf) as [string[], string[], string[]];
  if (old.join("\n") === own.join("\n")) return "none";
  const [oldLines, ownLines, presentLines] = [new Set(old), new Set(own), new Set([...present, ...linesOf(elsewhere)])];
  const added = own.filter((line) => !oldLines.has(line));
  const hasMoved = added.length > 0 && added.every((line) => presentLines.has(line));
  if (old.join("\n") === present.join("\n") && !hasMoved) return "most";
  const oldWords = wordsOf(old.join(" "));
  const written = present.filter((line) => !oldLines.has(line) && !ownLines.has(line)).map(wordsOf);
  const flowing = present.join(" ");
  const isLost = (line: string): boolean =>
    !presentLines.has(line) &&
    !(line.length > 20 && flowing.includes(line)) &&
    !written.some((words) => isReworded(wordsOf(line), words, oldWords));

  const passages: string[][] = [[]];
  for (const line of own) {
    if (oldLines.has(line)) passages.push([]);
    else passages.at(-1)?.push(line);
  }
  const losses = passages.map((lines) => ({ lost: lines.filter(isLost).length, of: lines.length }));
  if (losses.some(({ lost, of }) => lost > of / 2)) return "most";
  return losses.some(({ lost }) => lost > 0) ? "some" : "none";
}

/** Each line's words alone, so that quotes, commas and indentation make no difference. */
function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.match(/[\p{L}\p{N}_]+|[-+*/%<>=!&|^~]+/gu)?.join(" ") ?? []);
}

function wordsOf(line: string): Set<string> {
  return new Set(line.split(" "));
}

/** The other line has most of this one's words, and half of those that set it apart from the rest of the file. */
function isReworded(line: Set<string>, other: Set<string>, common: Set<string>): boolean {
  const kept = (words: string[]): number => words.filter((word) => other.has(word)).length;
  const telling = [...line].filter((word) => !common.has(word) && !SYNTAX.test(word));
  return kept([...line]) > line.size / 2 && kept(telling) >= telling.length / 2;
}

/** The lines that `after` has and `before` lacks. */
export function addedLines(before = "", after = ""): string {
  const old = new Set(before.split("\n"));
  return after
    .split("\n")
    .filter((line) => !old.has(line))
    .join("\n");
}
