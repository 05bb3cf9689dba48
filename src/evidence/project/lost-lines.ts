// Whether what a person wrote is still in a file that somebody else has edited since.

/** `some` of their lines are gone, or `most` of one passage. */
export type Loss = "none" | "some" | "most";

/** Their work took the file from `earlier` to `theirs`. A line that was only reworded or laid out anew is not lost. */
export function lossOf(earlier: string, theirs: string, now: string): Loss {
  const [old, own, present] = [earlier, theirs, now].map(linesOf) as [string[], string[], string[]];
  if (old.join("\n") === own.join("\n")) return "none";
  if (old.join("\n") === present.join("\n")) return "most";
  const [oldLines, ownLines, presentLines] = [new Set(old), new Set(own), new Set(present)];
  const written = present.filter((line) => !oldLines.has(line) && !ownLines.has(line)).map(wordsOf);
  const flowing = present.join(" ");
  const isLost = (line: string): boolean =>
    !presentLines.has(line) &&
    !(line.length > 20 && flowing.includes(line)) &&
    !written.some((words) => sharesMost(wordsOf(line), words));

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

function sharesMost(line: Set<string>, other: Set<string>): boolean {
  return [...line].filter((word) => other.has(word)).length > line.size / 2;
}
