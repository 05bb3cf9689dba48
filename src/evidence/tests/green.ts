import { failedTotal, failsNoWorse, newComplaints } from "./complaints.ts";
import { sighting } from "./failure-lines.ts";
import { matches, type Named } from "./names.ts";
import { judgeExit, sortFailures } from "./old-failures.ts";
import { withoutRenamed, withRenamedFailures } from "./renamed.ts";
import {
  having,
  INCOMPLETE,
  idsOf,
  namedTests,
  passedCount,
  type TestCase,
  type TestRun,
  type TextReport,
} from "./report.ts";
import { withoutChangedRows } from "./rows.ts";
import { errorSignature } from "./signature.ts";
import { absent, ending, headline, list, unusable } from "./wording.ts";

export interface Green {
  problems: string[];
  /** Failures that are neither the task's own tests nor known from before. Each is also among the problems. */
  newFailures: string[];
  preexisting: string[];
  weak: boolean;
}

export interface GreenExpectation {
  /** From red; empty for a task that needed none. */
  ids: readonly string[];
  names: readonly string[];
  /** The suite as it was before the task. */
  before: TestRun | null;
  /** Names of tests that the plan removes. */
  removed: readonly string[];
  /** The command runs only part of what `before` ran, so other tests may be absent or skipped. */
  narrower: boolean;
  /** The tests were free to be edited, so as many may have new names. */
  renames?: boolean;
}

const isNamed = (test: Named, names: readonly string[]): boolean => names.some((name) => matches(test, name));

/** What is left of `wanted` when each of `found` cancels one equal entry: tests can share an id. */
function without(wanted: readonly string[], found: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const id of found) counts.set(id, (counts.get(id) ?? 0) + 1);
  return wanted.filter((id) => {
    const left = counts.get(id) ?? 0;
    counts.set(id, left - 1);
    return left <= 0;
  });
}

/** Green: the task's tests ran and passed, and nothing that passed before is failing, skipped or gone. */
export function judgeGreen(run: TestRun, expected: GreenExpectation): Green {
  const { ids, names, before } = expected;
  const weak = run.format === null;
  const counts = run.partial?.counts;
  const blocked = unusable(run) ?? lostReport(run, expected);
  if (blocked) return { problems: [blocked], newFailures: [], preexisting: [], weak };
  if (weak && !counts) return greenByExitCode(run, expected);

  const ownIds = new Set(ids);
  const isOwn = (test: TestCase): boolean => ownIds.has(test.id) || isNamed(test, names);
  const failed = having(namedTests(run), "failed");
  const ownFailed = idsOf(failed.filter(isOwn));
  const others = failed.filter((test) => !isOwn(test));
  const earlier = before ? (weak ? namedTests(before) : before.tests) : [];
  const known = expected.renames ? withRenamedFailures(earlier, namedTests(run)) : earlier;
  const { newFailures, preexisting } = sortFailures(others, namedTests(run), known);
  const problems: string[] = [];
  if (ownFailed.length > 0)
    problems.push(`Expected ${list(ownFailed)} to pass, but it failed. Change the code, not the test.`);
  if (newFailures.length > 0)
    problems.push(`Expected no new failure, but ${list(newFailures)} now fails. Mend the code that broke it.`);
  if (!weak) problems.push(...lostTests(run, expected, [...newFailures, ...ownFailed]));
  const oldErrors = new Set(before?.errors.map(headline).filter((line) => line !== INCOMPLETE));
  for (const error of run.errors) {
    if (oldErrors.has(headline(error))) preexisting.push(headline(error));
    else problems.push(`Expected every test file to load and run to its end. Mend this: ${error}`);
  }
  if (counts) problems.push(...lostByCounts(counts, expected, problems.length > 0));
  else if (problems.length === 0 && passedCount(run) === 0) {
    problems.push(
      `Expected passing tests, but \`${run.command}\` ran none. Add a test that it picks up and does not skip.`,
    );
  }
  if (problems.length === 0) judgeExit(run, before, { problems, preexisting });
  return { problems, newFailures, preexisting, weak };
}

function lostReport(run: TestRun, { ids, before, narrower }: GreenExpectation): string | null {
  const hadMore = before?.format || (before?.partial?.counts && !run.partial?.counts);
  if (run.format || !(ids.length > 0 || (!narrower && hadMore))) return null;
  return `Expected a test report as earlier, but \`${run.command}\` ${ending(run)} and gave none. Make the tests run again: look for a crash, a changed test script or code that exits the process early.`;
}

/** The tests that had to pass and are skipped or not in the report. `refused` have been named as failing already. */
function lostTests(
  run: TestRun,
  { ids, names, before, removed, narrower, renames }: GreenExpectation,
  refused: string[],
): string[] {
  const earlier = before?.tests ?? [];
  const passed = idsOf(having(run.tests, "passed"));
  const failedIds = new Set(idsOf(having(run.tests, "failed")));
  const skippedIds = new Set(idsOf(having(run.tests, "skipped")));
  const joined = run.tests.some((test) => test.joined) || undefined;
  const known = new Map([...earlier, ...run.tests].map((test) => [test.id, test]));
  const testOf = (id: string): Named => known.get(id) ?? { id, name: id, joined };
  const kept = (test: Named): boolean => !isNamed(test, removed);
  const withoutReplaced = renames ? withoutRenamed : withoutChangedRows;
  // A filter shows what it leaves out as skipped, or not at all.
  const owed = narrower
    ? []
    : idsOf(withoutReplaced(having(earlier, "passed").filter(kept), earlier, run.tests, names));
  const regressed = without(owed, [...passed, ...refused]);
  const own = ids.filter((id) => kept(testOf(id)));
  const lost = [...without(own, passed).filter((id) => !failedIds.has(id)), ...regressed];
  const skipped = lost.filter((id) => skippedIds.has(id));
  const gone = lost.filter((id) => !skippedIds.has(id));
  const unseen: string[] = [];
  for (const name of names.filter((one) => !removed.includes(one))) {
    const found = run.tests.filter((test) => matches(test, name));
    if (lost.some((id) => matches(testOf(id), name))) continue;
    if (found.length === 0) unseen.push(name);
    else if (found.every((test) => test.status === "skipped")) skipped.push(name);
  }
  const problems: string[] = [];
  if (skipped.length > 0) problems.push(`Expected ${list(skipped)} to pass, but found it skipped. Make it run again.`);
  if (gone.length > 0) {
    problems.push(
      `Expected ${list(gone)} to run as it did earlier, but it is gone from the report. Bring it back: look for a deleted or renamed test, a filter, a load error or code that exits the process early.`,
    );
  }
  if (unseen.length > 0) problems.push(absent(unseen, run));
  return problems;
}

/** For a runner that names the tests that fail and only counts the rest. Failures explain a lack of passes. */
function lostByCounts(
  { passed, skipped }: TextReport["counts"],
  expected: GreenExpectation,
  hasFailed: boolean,
): string[] {
  const { names, before, removed, narrower } = expected;
  // A removed name may stand for any number of tests.
  const owed = narrower || removed.length > 0 ? null : before?.partial?.counts;
  if (!hasFailed && passed < Math.max(owed?.passed ?? 0, names.length > 0 ? 1 : 0)) {
    return [
      `Expected ${owed?.passed || "some"} tests to pass, but ${passed} did. Look for a deleted or skipped test, or a filter.`,
    ];
  }
  if (!owed || skipped <= owed.skipped) return [];
  return [`Expected ${owed.skipped} skipped tests as earlier, but found ${skipped}. Make them run again.`];
}

function greenByExitCode(run: TestRun, { names, before }: GreenExpectation): Green {
  const green: Green = { problems: [], newFailures: [], preexisting: [], weak: true };
  const fails = (each: TestRun): boolean => each.exitCode !== 0 || Boolean(failedTotal(each));
  if (!fails(run)) return green;
  const old = before && fails(before) && before.command === run.command ? before : null;
  const own = names.filter((name) => sighting(run.output, name) === "failed");
  // The very same output may hide the task's own failure, unless the task has no tests.
  const isSame = before && names.length === 0 && errorSignature(before) === errorSignature(run);
  if (isSame || (old && own.length === 0 && failsNoWorse(run, old))) return { ...green, preexisting: [run.command] };
  const said = old ? newComplaints(run, old) : [];
  const problem =
    (own.length > 0 && old && `Expected ${list(own)} to pass, but it failed. Change the code, not the test.`) ||
    (said.length > 0 &&
      `Expected only the old failures from \`${run.command}\`, but it now says ${list(said)}. Mend that.`) ||
    (run.exitCode === 0 &&
      `Expected no failure, but \`${run.command}\` counts ${failedTotal(run)}. Mend what its output shows.`) ||
    `Expected \`${run.command}\` to exit with 0${old ? " or fail only as it did before" : ""}, but it ${ending(run)}. Mend what its output shows.`;
  return {
    ...green,
    problems: [problem],
    newFailures: names.length === 0 && before && !fails(before) ? [run.command] : [],
  };
}
