import { matches } from "./names.ts";
import { judgeExit, sortFailures } from "./old-failures.ts";
import { INCOMPLETE, type TestCase, type TestRun, type TextReport } from "./report.ts";
import { withoutChangedRows } from "./rows.ts";
import { errorSignature } from "./signature.ts";
import { absent, ending, having, headline, idsOf, list, unusable } from "./wording.ts";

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
}

type Counted = Pick<TextReport, "counts"> & { failed: TestCase[] };

const isNamed = (test: TestCase, names: readonly string[]): boolean => names.some((name) => matches(test, name));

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
  const { ids, names, before, removed, narrower } = expected;
  const weak = run.format === null;
  const blocked = unusable(run);
  if (blocked) return { problems: [blocked], newFailures: [], preexisting: [], weak };
  if (weak) return greenByExitCode(run, expected);

  const problems: string[] = [];
  const earlier = before?.tests ?? [];
  const ownIds = new Set(ids);
  const isOwn = (test: TestCase): boolean => ownIds.has(test.id) || isNamed(test, names);
  const passed = idsOf(having(run.tests, "passed"));
  const failed = having(run.tests, "failed");
  const failedIds = new Set(idsOf(failed));
  const skippedIds = new Set(idsOf(having(run.tests, "skipped")));

  const ownFailed = idsOf(failed.filter(isOwn));
  if (ownFailed.length > 0) problems.push(stillFails(ownFailed));
  const { newFailures, preexisting } = sortFailures(
    failed.filter((test) => !isOwn(test)),
    run.tests,
    earlier,
  );
  if (newFailures.length > 0) problems.push(nowFails(newFailures));

  const joined = run.tests.some((test) => test.joined) ? { joined: true as const } : {};
  const known = new Map([...earlier, ...run.tests].map((test) => [test.id, test]));
  const testOf = (id: string) => known.get(id) ?? { id, name: id, ...joined };
  const kept = (test: Pick<TestCase, "id" | "name">): boolean => !removed.some((name) => matches(test, name));
  // A filter shows what it leaves out as skipped, or not at all.
  const owed = narrower
    ? []
    : idsOf(withoutChangedRows(having(earlier, "passed").filter(kept), earlier, run.tests, names));
  const regressed = without(owed, [...passed, ...newFailures, ...ownFailed]);
  const unpassed = without(
    ids.filter((id) => kept(testOf(id))),
    passed,
  );
  const lost = [...unpassed.filter((id) => !failedIds.has(id)), ...regressed];
  const skipped = lost.filter((id) => skippedIds.has(id));
  const gone = lost.filter((id) => !skippedIds.has(id));
  const unseen: string[] = [];
  for (const name of names.filter((one) => !removed.includes(one))) {
    const found = run.tests.filter((test) => matches(test, name));
    if (lost.some((id) => matches(testOf(id), name))) continue;
    if (found.length === 0) unseen.push(name);
    else if (found.every((test) => test.status === "skipped")) skipped.push(name);
  }
  if (skipped.length > 0) problems.push(`Expected ${list(skipped)} to pass, but found it skipped. Make it run again.`);
  if (gone.length > 0) {
    problems.push(
      `Expected ${list(gone)} to run as it did earlier, but it is gone from the report. Bring it back: look for a deleted or renamed test, a filter, a load error or code that exits the process early.`,
    );
  }
  if (unseen.length > 0) problems.push(absent(unseen, run));

  sortErrors(run, before, { problems, preexisting });
  if (problems.length === 0 && passed.length === 0) {
    problems.push(
      `Expected passing tests, but \`${run.command}\` ran none. Add a test that it picks up and does not skip.`,
    );
  }
  if (problems.length === 0) judgeExit(run, before, { problems, preexisting });
  return { problems, newFailures, preexisting, weak };
}

function nowFails(ids: string[]): string {
  return `Expected no new failure, but ${list(ids)} now fails. Mend the code that broke it.`;
}

function sortErrors(run: TestRun, before: TestRun | null, green: Pick<Green, "problems" | "preexisting">): void {
  const known = new Set(before?.errors.map(headline).filter((line) => line !== INCOMPLETE));
  for (const error of run.errors) {
    if (known.has(headline(error))) green.preexisting.push(headline(error));
    else green.problems.push(`Expected every test file to load and run to its end. Mend this: ${error}`);
  }
}

/** For a runner that names the tests that fail and only counts the rest. */
function greenByCounts(run: TestRun, { failed, counts }: Counted, expected: GreenExpectation): Green {
  const { names, before, removed, narrower } = expected;
  const earlier = before?.partial?.failed ?? before?.tests ?? [];
  const own = failed.filter((test) => isNamed(test, names));
  const others = failed.filter((test) => !own.includes(test));
  const green: Green = { problems: [], ...sortFailures(others, failed, earlier), weak: true };
  const { problems } = green;
  if (own.length > 0) problems.push(stillFails(idsOf(own)));
  if (green.newFailures.length > 0) problems.push(nowFails(green.newFailures));
  sortErrors(run, before, green);
  // A removed name may stand for any number of tests.
  const owed = narrower || removed.length > 0 ? null : before?.partial?.counts;
  if (problems.length === 0 && counts.passed < Math.max(owed?.passed ?? 0, names.length > 0 ? 1 : 0)) {
    problems.push(
      `Expected ${owed?.passed || "some"} tests to pass, but ${counts.passed} did. Look for a deleted or skipped test, or a filter.`,
    );
  } else if (owed && counts.skipped > owed.skipped) {
    problems.push(
      `Expected ${owed.skipped} skipped tests as earlier, but found ${counts.skipped}. Make them run again.`,
    );
  }
  if (problems.length === 0) judgeExit(run, before, green);
  return green;
}

function stillFails(ids: string[]): string {
  return `Expected ${list(ids)} to pass, but it failed. Change the code, not the test.`;
}

function greenByExitCode(run: TestRun, expected: GreenExpectation): Green {
  const { ids, names, before, narrower } = expected;
  const { failed = [], counts } = run.partial ?? {};
  const green: Green = { problems: [], newFailures: [], preexisting: [], weak: true };
  if (ids.length > 0 || (!narrower && (before?.format || (before?.partial?.counts && !counts)))) {
    green.problems.push(
      `Expected a test report as earlier, but \`${run.command}\` ${ending(run)} and gave none. Make the tests run again: look for a crash, a changed test script or code that exits the process early.`,
    );
  } else if (counts) return greenByCounts(run, { failed, counts }, expected);
  else if (run.exitCode !== 0) {
    // With no report, a known failure can be told from the task's own only if the task has no tests.
    if (names.length === 0 && before && errorSignature(before) === errorSignature(run))
      green.preexisting.push(run.command);
    else {
      green.problems.push(
        `Expected \`${run.command}\` to exit with 0, but it ${ending(run)}. Mend what its output shows.`,
      );
      if (before?.exitCode === 0 && names.length === 0) green.newFailures.push(run.command);
    }
  }
  return green;
}
