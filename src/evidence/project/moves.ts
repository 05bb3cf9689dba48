// A file that was moved is one edit, not a deletion and a new file.
import type { TextEdit } from "./diff.ts";
import { nameOf } from "./paths.ts";

const MOST_COMPARED = 200;

/** Joins each new file with the deleted one whose lines it mostly has. */
export function withMoves(edits: TextEdit[]): TextEdit[] {
  const linesOf = (text = ""): Set<string> => new Set(text.split("\n").filter((line) => line.trim()));
  const deleted = edits.flatMap((edit) => (!edit.hash && edit.old ? { edit, lines: linesOf(edit.old) } : []));
  const taken = new Set<TextEdit>();
  const joined = edits.map((edit) => {
    if (edit.from || !edit.now) return edit;
    const own = [...linesOf(edit.now)];
    const left = deleted.filter((each) => !taken.has(each.edit));
    const namesakes = left.filter((each) => nameOf(each.edit.path) === nameOf(edit.path));
    const [best] = [...namesakes, ...left]
      .slice(0, MOST_COMPARED)
      .map(({ edit: was, lines }) => ({
        was,
        share: own.filter((line) => lines.has(line)).length / Math.max(own.length, lines.size, 1),
      }))
      .sort((one, other) => other.share - one.share);
    if (!best || best.share < 0.5) return edit;
    taken.add(best.was);
    return { ...edit, movedFrom: best.was.path, from: best.was.from, old: best.was.old };
  });
  return joined.filter((edit) => !taken.has(edit));
}
