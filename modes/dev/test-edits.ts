// What the critic is told of changes to earlier tests that no red stands behind.
import { replacedTests } from "cs-scientist/evidence";
import { codeSpan, fenced, firstFew, oneLine } from "cs-scientist/mode";
import { removedTests, runIn } from "./project.ts";
import { type DevContext, scopeOf, tasksOf, verifiedOf } from "./state.ts";

const MOST_LISTED = 40;
const MOST_CHARACTERS = 30_000;

export const TEST_EDITS_FOLLOW =
  "Each item under 'Changes to earlier tests' only follows from what the user asked for: the test checks as much as it did, a name that is gone has a successor, and a new expected value or snapshot differs only as the request implies.";

/** Empty if there are none. */
export function testEditsText(context: DevContext): string {
  const { files = [], swaps = [], rest = "" } = verifiedOf(context).testEdits ?? {};
  const { test } = scopeOf(context).verifier;
  const [before, after] = [runIn(context, "origin", test), runIn(context, "verified", test)];
  const { gone, added } = replacedTests(
    before?.tests ?? [],
    after?.tests ?? [],
    removedTests(context, tasksOf(context)),
  );
  if (files.length + gone.length === 0) return "";
  const listed = (names: string[]): string => oneLine(firstFew(names, MOST_LISTED));
  return context.render("documents/test-edits.md", {
    files: listed(files.filter((path) => !context.state.updated.includes(path))),
    updated: listed(context.state.updated),
    swaps: swaps.slice(0, MOST_LISTED).map((swap) => ({ ...swap, example: codeSpan(oneLine(swap.example, 160)) })),
    rest: rest && fenced(rest.slice(0, MOST_CHARACTERS)),
    cut: swaps.length > MOST_LISTED || rest.length > MOST_CHARACTERS,
    gone: listed(gone),
    added: listed(added),
    counts: { gone: gone.length, added: added.length },
  });
}
