// Finds a finding's quote in the change or the project. What the person is shown is the file's own lines.
import { isWithheld, normalPath } from "cs-scientist/evidence";
import { changeOf, type ReviewContext } from "./state.ts";

export interface Place {
  path: string;
  line: number;
  lines: string;
  /** The lines are in the old version only. */
  removed: boolean;
  /** With the lines around them, for a critic. */
  passage: string;
}

const AROUND = 20;

/** Of several places, the one nearest to `line`. */
export function placeOf(context: ReviewContext, claim: { path: string; line: number; quote: string }): Place | null {
  const path = normalPath(claim.path);
  if (isWithheld(path) || /^(?:\/|\.\.|[a-z]:)|(?:^|\/)\.(?:git|cs-scientist)\//i.test(path)) return null;
  const texts = context.json(changeOf(context).texts);
  const { now, old } = (Object.hasOwn(texts, path) && texts[path]) || { now: context.file(path) ?? "", old: "" };
  const unmarked = claim.quote.replace(/^[+-]/gm, "");
  for (const [text, removed] of [[now, false] as const, [old, true] as const]) {
    const all = text.split("\n");
    const [found] = [...spansOf(all, claim.quote), ...spansOf(all, unmarked)].sort(
      ([a], [b]) => Math.abs(a + 1 - claim.line) - Math.abs(b + 1 - claim.line),
    );
    if (!found) continue;
    const [first, last] = found;
    const passage = all.slice(Math.max(0, first - AROUND), last + AROUND + 1).join("\n");
    return { path, line: first + 1, lines: all.slice(first, last + 1).join("\n"), removed, passage };
  }
  return null;
}

/** The first and last line of each place. Only indentation and blank lines may differ, and a lone line may be a part. */
function spansOf(lines: string[], quote: string): [first: number, last: number][] {
  const filled = (all: string[]) => all.flatMap((line, at) => (line.trim() ? { text: line.trim(), at } : []));
  const [have, want] = [filled(lines), filled(quote.split("\n"))];
  const fits = (line: string | undefined, wanted: string): boolean =>
    want.length === 1 ? Boolean(line?.includes(wanted)) : line === wanted;
  return have.flatMap(({ at }, from) =>
    want.length > 0 && want.every(({ text }, step) => fits(have[from + step]?.text, text))
      ? [[at, have[from + want.length - 1]?.at ?? at] as [number, number]]
      : [],
  );
}
