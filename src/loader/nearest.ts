import { diffChars } from "diff";

/** The sentence that follows a wrong name: the one that was probably meant, or else all that would do. */
export function suggest(wrong: string, names: readonly string[]): string {
  const distance = (name: string): number =>
    diffChars(wrong, name, { ignoreCase: true }).reduce(
      (sum, { added, removed, count }) => sum + (added || removed ? count : 0),
      0,
    );
  const [nearest] = names.toSorted((a, b) => distance(a) - distance(b));
  if (nearest === undefined) return "There is none.";
  const isNear = distance(nearest) <= Math.max(2, wrong.length / 2);
  return isNear || names.length > 30 ? `Did you mean "${nearest}"?` : `Use one of: ${names.join(", ")}.`;
}
