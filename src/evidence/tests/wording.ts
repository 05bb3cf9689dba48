// What the judgements of red and green both say about a run.
import { firstFew } from "../../protocol/text.ts";
import { missingRunner } from "./missing-runner.ts";
import type { TestCase, TestRun } from "./report.ts";

export const LISTED = 10;

export const having = (tests: TestCase[], status: TestCase["status"]): TestCase[] =>
  tests.filter((t) => t.status === status);
export const idsOf = (tests: TestCase[]): string[] => tests.map((test) => test.id);
export const headline = (error: string): string => error.split("\n", 1)[0] ?? "";
export const ending = (run: TestRun): string =>
  run.exitCode === null ? "was ended by a signal" : `exited with ${run.exitCode}`;

export function list(names: readonly string[]): string {
  const quoted = [...new Set(names)].map((name) => `"${name}"`);
  return firstFew(quoted, LISTED);
}

/** Why the run proves nothing either way. */
export function unusable(run: TestRun): string | null {
  if (run.timedOut) {
    return `\`${run.command}\` was expected to finish, but hit the time limit. Look for an endless loop, an open handle or a watch mode.`;
  }
  if (run.exitCode === null)
    return `\`${run.command}\` was ended by a signal before it finished. Find what crashes or kills it.`;
  return missingRunner(run);
}

export function absent(names: readonly string[], run: TestRun): string {
  const seen = run.tests.length > 0 ? `The report has ${list(run.tests.map((t) => t.name))}.` : "No test ran at all.";
  const hint =
    run.format === "go"
      ? " A panic ends all the tests of its package, so stubs must return."
      : ` ${run.unreached ?? ""}`.trimEnd();
  return `Expected ${list(names)} to run, but the report has no such test. ${seen} Use exactly the planned names, in a file that \`${run.command}\` picks up, and let nothing exit the process early.${hint}`;
}
