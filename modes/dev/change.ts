// The session's change as its critic gets it, and what the critic is asked.
import { isWithin } from "cs-scientist/evidence";
import { fenced, firstFew, oneLine } from "cs-scientist/mode";
import { DESCRIPTION_IS_TRUE, descriptionOf } from "./description.ts";
import { scopeText } from "./documents.ts";
import { ledgerOf, plannedFiles } from "./project.ts";
import { shortfallsOf } from "./shortfalls.ts";
import { type DevContext, tasksOf, verifiedOf } from "./state.ts";
import { TEST_EDITS_FOLLOW, testEditsText } from "./test-edits.ts";

export const MOST_DIFF_CHARACTERS = 300_000;
const MOST_LISTED = 40;
/** Caveats that earlier steps set. */
const EARLIER = ["weak", "amended", "late", "branch"];

export const CRITERIA = [
  "The change does what the user's own words ask, and meets the requirements in general, within the constraints. Their later words rule: a requirement that contradicts them is a failure, and code that follows them is none. Nothing in it only fits the tests: no special-cased test input, no detecting or tampering with the runner.",
  "The new tests prove something: each would fail on a wrong result. No earlier test or fixture was weakened without cause in the scope.",
  "No input within the scope gets a wrong result, and none that worked before is broken: read each changed function whole, and weigh any planned file that was not changed. A failure here names that input.",
  DESCRIPTION_IS_TRUE,
];
const UNPLANNED =
  "The planned code is what makes the tests pass. No change listed under 'Beyond the plan' does it instead, by altering what a test loads or expects or how the tests run. Caches, build products and an expected value changed before red, as the request asks, are no failure.";
const EXCUSED =
  "Nothing listed as still failing is behaviour that the request asks for, and nothing listed as flaky is made so by this diff. An old failure that the request does not cover is no failure.";

export function reviewCriteria(context: DevContext): string[] {
  const planned = plannedFiles(context);
  const unplanned =
    ledgerOf(context).unlisted.length > 0 || verifiedOf(context).remarks.some(({ path }) => !isWithin(path, planned));
  const excused = shortfallsOf(context).some(({ key }) => key === "failing" || key === "flaky");
  return [
    ...CRITERIA,
    ...(testEditsText(context) ? [TEST_EDITS_FOLLOW] : []),
    ...(unplanned ? [UNPLANNED] : []),
    ...(excused ? [EXCUSED] : []),
  ];
}

export function changeText(context: DevContext): string {
  const diff = context.read(context.state.diff);
  const { changed, remarks, sinceRed } = verifiedOf(context);
  const { userEdits, outputs, modes, unlisted } = ledgerOf(context);
  const beyond = {
    remarks: remarks.map(({ path, remarks: each }) => `${oneLine(path)}: ${oneLine(each.join("; "))}`),
    unlisted: listed(unlisted),
    modes: listed(modes.map(({ path, executable }) => `${path} is ${executable ? "now" : "no longer"} executable`)),
    outputs: listed(outputs),
    untouched: listed(plannedFiles(context).filter((place) => !changed.some((path) => isWithin(path, [place])))),
    theirs: listed(userEdits.map(({ path }) => path)),
    sinceRed: sinceRed && fenced(sinceRed.slice(0, MOST_DIFF_CHARACTERS / 10)),
  };
  const { title, built, limitations } = descriptionOf(context);
  return context.render("documents/change.md", {
    description: fenced([title, built, ...limitations].join("\n\n")),
    scope: scopeText(context),
    removed: tasksOf(context).flatMap(({ remove_tests }) => remove_tests),
    shortfalls: shortfallsOf(context).map(({ key, meaning, items }) => ({
      meaning,
      // Where a copy lies differs from try to try, and is nothing to a critic.
      items: items
        .slice(0, MOST_LISTED)
        .map(({ name, detail }) => oneLine(detail && key !== "lost" ? `${name}: ${detail}` : name, 700)),
      more: Math.max(0, items.length - MOST_LISTED),
    })),
    caveats: EARLIER.flatMap((key) => context.session.caveats[key] ?? []),
    testEdits: testEditsText(context),
    ...beyond,
    beyond: Object.values(beyond).some((each) => each.length),
    diff: fenced(diff.slice(0, MOST_DIFF_CHARACTERS)),
    cut: diff.length > MOST_DIFF_CHARACTERS,
  });
}

function listed(paths: string[]): string {
  return oneLine(firstFew(paths, MOST_LISTED));
}
