import { firstFew } from "../../protocol/text.ts";
import { missingRunner } from "./missing-runner.ts";
import { matches } from "./names.ts";
import { INCOMPLETE, type TestCase, type TestRun } from "./report.ts";
import { errorSignature } from "./signature.ts";

export { errorSignature, matches, missingRunner };

export interface Red {
  problems: string[];
  /** The tests that green must see pass. */
  ids: string[];
  /** There was no report, so only the exit code was judged. */
  weak: boolean;
  /** Planned names that were not themselves seen to fail, because the output names no tests. */
  unconfirmed: string[];
}

export interface RedExpectation {
  names: readonly string[];
  /** Those of `names` that the plan says pass already. */
  alreadyPassing: readonly string[];
  /** The suite before the tests were written. A failure that was there already is not red. */
  before?: TestRun | null | undefined;
}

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

const LOAD_ERROR =
  /\b(?:SyntaxError|IndentationError|ModuleNotFoundError|ImportError|ERR_MODULE_NOT_FOUND|Cannot find module)\b|\[(?:build|setup) failed\]/;
const NO_TESTS = /^No test(?:s| files) found|^Could not find '/m;
const LISTED = 10;

const having = (tests: TestCase[], status: TestCase["status"]): TestCase[] => tests.filter((t) => t.status === status);
const idsOf = (tests: TestCase[]): string[] => tests.map((test) => test.id);
const headline = (error: string): string => error.split("\n", 1)[0] ?? "";
const isNamed = (test: TestCase, names: readonly string[]): boolean => names.some((name) => matches(test, name));
const ending = (run: TestRun): string =>
  run.exitCode === null ? "was ended by a signal" : `exited with ${run.exitCode}`;

function list(names: readonly string[]): string {
  const quoted = [...new Set(names)].map((name) => `"${name}"`);
  return firstFew(quoted, LISTED);
}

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

/** The run in the log's fixed forms, which other tools read. */
export function resultLine(run: TestRun): string {
  if (run.timedOut) return "TESTS_ERROR: timed out";
  if (run.exitCode === null) return "TESTS_ERROR: ended by a signal";
  if (missingRunner(run)) return "TESTS_ERROR: the test runner was not found";
  if (run.format === null) return run.exitCode === 0 ? "COMMAND_SUCCEEDED" : `COMMAND_FAILED: ${run.exitCode}`;
  const passed = having(run.tests, "passed").length;
  const failed = having(run.tests, "failed").length;
  if (failed > 0) return `TESTS_FAILED: ${passed} passed, ${failed} failed`;
  if (run.errors[0]) return `TESTS_ERROR: ${headline(run.errors[0])}`;
  if (passed === 0) return `TESTS_ERROR: ${run.tests.length > 0 ? "every test was skipped" : "no tests ran"}`;
  return run.exitCode === 0 ? `TESTS_PASSED: ${passed} passed` : `TESTS_ERROR: ${passed} passed, but it ${ending(run)}`;
}

/** Why the run proves nothing either way. */
function unusable(run: TestRun): string | null {
  if (run.timedOut) {
    return `\`${run.command}\` was expected to finish, but hit the time limit. Look for an endless loop, an open handle or a watch mode.`;
  }
  if (run.exitCode === null)
    return `\`${run.command}\` was ended by a signal before it finished. Find what crashes or kills it.`;
  return missingRunner(run);
}

function absent(names: readonly string[], run: TestRun): string {
  const seen = run.tests.length > 0 ? `The report has ${list(run.tests.map((t) => t.name))}.` : "No test ran at all.";
  const panic = run.format === "go" ? " A panic ends all the tests of its package, so stubs must return." : "";
  return `Expected ${list(names)} to run, but the report has no such test. ${seen} Use exactly the planned names, in a file that \`${run.command}\` picks up, and let nothing exit the process early.${panic}`;
}

/** Red: each named test ran and failed, but for those that the plan says pass already. */
export function judgeRed(run: TestRun, plan: RedExpectation): Red {
  const weak = run.format === null;
  const blocked = unusable(run);
  if (blocked) return { problems: [blocked], ids: [], weak, unconfirmed: [] };
  const mustFail = plan.names.filter((name) => !plan.alreadyPassing.includes(name));
  if (weak) {
    const problems = redByExitCode(run, mustFail.length > 0 || plan.names.length === 0, plan.before);
    return { problems, ids: [], weak, unconfirmed: mustFail };
  }

  const names = [...new Set([...plan.names, ...plan.alreadyPassing])];
  const statuses = (name: string) => run.tests.filter((test) => matches(test, name)).map((test) => test.status);
  const missing = names.filter((name) => statuses(name).length === 0);
  const skipped = names.filter((name) => !missing.includes(name) && statuses(name).every((s) => s === "skipped"));
  const passing = mustFail.filter((name) => statuses(name).includes("passed") && !statuses(name).includes("failed"));
  const problems: string[] = [];
  if (missing.length > 0 && run.errors.length > 0) {
    problems.push(
      `Expected ${list(missing)} to run and fail, but found an error instead, which is not red. Mend it, adding empty stubs so that the tests load and compile. ${run.errors.slice(0, LISTED).join("\n")}`,
    );
  } else if (missing.length > 0) problems.push(absent(missing, run));
  if (skipped.length > 0)
    problems.push(`Expected ${list(skipped)} to run, but found it skipped. Remove the skip or todo mark.`);
  if (passing.length > 0) {
    problems.push(
      `Expected ${list(passing)} to fail before the code is written, but it passed. Assert the new behaviour, and leave the stubs empty.`,
    );
  }
  if (names.length === 0 && having(run.tests, "failed").length === 0) {
    problems.push(
      "Expected a failing test, but none failed. Write a test of the new behaviour that loads, runs and fails.",
    );
  }
  const own = names.length > 0 ? run.tests.filter((test) => isNamed(test, names)) : having(run.tests, "failed");
  return { problems, ids: idsOf(own.filter((test) => test.status !== "skipped")), weak, unconfirmed: [] };
}

function redByExitCode(run: TestRun, mustFail: boolean, before: RedExpectation["before"]): string[] {
  if (run.exitCode === 0) {
    if (!mustFail) return [];
    return [
      `Expected \`${run.command}\` to fail, but it exited with 0 and gave no test report. Make it run a test of the new behaviour, and let nothing exit the process early.`,
    ];
  }
  if (NO_TESTS.test(run.output)) {
    return [`Expected a failing test, but \`${run.command}\` found no tests. Put them in a file that it picks up.`];
  }
  if (mustFail && before && errorSignature(before) === errorSignature(run)) {
    return [
      `Expected a new failure, but \`${run.command}\` fails just as it did before the tests were written. Make it run the new tests.`,
    ];
  }
  const sign = LOAD_ERROR.exec(run.output)?.[0];
  if (!sign) return [];
  return [
    `Expected a failing test, but found a load error (${sign}), which is not red. Add empty stubs so that the tests load and compile.`,
  ];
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
  if (ownFailed.length > 0)
    problems.push(`Expected ${list(ownFailed)} to pass, but it failed. Change the code, not the test.`);
  const otherFailed = idsOf(failed.filter((test) => !isOwn(test)));
  const newFailures = without(otherFailed, idsOf(having(earlier, "failed")));
  const preexisting = without(otherFailed, newFailures);
  if (newFailures.length > 0) {
    problems.push(`Expected no new failure, but ${list(newFailures)} now fails. Mend the code that broke it.`);
  }

  const kept = (test: Pick<TestCase, "id" | "name">): boolean => !removed.some((name) => matches(test, name));
  // A filter shows what it leaves out as skipped, or not at all.
  const owed = narrower ? [] : idsOf(having(earlier, "passed").filter(kept));
  const regressed = without(owed, [...passed, ...newFailures, ...ownFailed]);
  const unpassed = without(
    ids.filter((id) => kept({ id, name: id })),
    passed,
  );
  const lost = [...unpassed.filter((id) => !failedIds.has(id)), ...regressed];
  const skipped = lost.filter((id) => skippedIds.has(id));
  const gone = lost.filter((id) => !skippedIds.has(id));
  const unseen: string[] = [];
  for (const name of names.filter((one) => !removed.includes(one))) {
    const found = run.tests.filter((test) => matches(test, name));
    if (lost.some((id) => matches({ id, name: id }, name))) continue;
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

  const known = new Set(before?.errors.map(headline).filter((line) => line !== INCOMPLETE));
  for (const error of run.errors) {
    if (known.has(headline(error))) preexisting.push(headline(error));
    else problems.push(`Expected every test file to load and run to its end. Mend this: ${error}`);
  }
  if (problems.length === 0 && passed.length === 0) {
    problems.push(
      `Expected passing tests, but \`${run.command}\` ran none. Add a test that it picks up and does not skip.`,
    );
  }
  if (problems.length === 0 && run.exitCode !== 0 && preexisting.length === 0) {
    if (before && failsUnexplained(before) && before.exitCode === run.exitCode) preexisting.push(run.command);
    else {
      problems.push(
        `No test failed, but \`${run.command}\` ${ending(run)} where 0 was expected. Look in the output for an unhandled error or a later step that fails.`,
      );
    }
  }
  return { problems, newFailures, preexisting, weak };
}

function failsUnexplained(run: TestRun): boolean {
  return having(run.tests, "passed").length > 0 && having(run.tests, "failed").length === 0 && run.errors.length === 0;
}

function greenByExitCode(run: TestRun, { ids, names, before, narrower }: GreenExpectation): Green {
  const green: Green = { problems: [], newFailures: [], preexisting: [], weak: true };
  if (ids.length > 0 || (before?.format && !narrower)) {
    green.problems.push(
      `Expected a test report as earlier, but \`${run.command}\` ${ending(run)} and gave none. Make the tests run again: look for a crash, a changed test script or code that exits the process early.`,
    );
  } else if (run.exitCode !== 0) {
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
