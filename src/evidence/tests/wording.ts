// A run in words: its line in the log, and what the judgements of red and green both say about it.

import { firstFew } from "../../protocol/text.ts";
import { having, type TestRun } from "./report.ts";

export const LISTED = 10;

const NOT_FOUND = [
  /^\S*sh(?:\.exe)?: (?:(?:line )?\d+: )?(.+?): (?:command )?not found$/m,
  /^'(.+?)' is not recognized as an internal or external command/m,
  /^.*python[\d.]*(?:\.exe)?: No module named (\S+)$/m,
  /npx canceled due to missing packages.*?\["(@?[^@"]+)/,
  /^npm (?:error|ERR!) request to \S+\/(\S+) failed: cache mode is 'only-if-cached'/m,
  /^npm (?:error|ERR!) Missing script: "(.+?)"/m,
];

/** How javac and Kotlin under Maven or Gradle, C#, CMake and PHP say that the code does not build. */
export const BUILD_ERROR =
  /COMPILATION ERROR|Execution failed for task '[^']*:compile\w+'|\berror [CF]S\d+|^CMake Error|\bParse ?[Ee]rror\b/m;

export const headline = (error: string): string => error.split("\n", 1)[0] ?? "";
export const ending = (run: TestRun): string =>
  run.exitCode === null ? "was ended by a signal" : `exited with ${run.exitCode}`;

export function list(names: readonly string[]): string {
  const quoted = [...new Set(names)].map((name) => `"${name}"`);
  return firstFew(quoted, LISTED);
}

/** Why the run proves nothing either way. */
export function unusable(run: TestRun): string | null {
  if (run.watchMode) return run.watchMode;
  // These print their report after the last test.
  if (run.timedOut && (run.format === "jest" || /^<\/testsuite>\s*$/m.test(run.output.slice(-200)))) {
    return `\`${run.command}\` printed its report, and then hit the time limit. Something is left open, such as the server of a test that failed. Close it whether or not the test passes.`;
  }
  if (run.timedOut) {
    return `\`${run.command}\` was expected to finish, but hit the time limit. Look for an endless loop, an open handle or a watch mode.`;
  }
  if (run.exitCode === null)
    return `\`${run.command}\` was ended by a signal before it finished. Find what crashes or kills it.`;
  return run.stale ?? missingRunner(run);
}

export function absent(names: readonly string[], run: TestRun): string {
  const unbuilt = run.exitCode !== 0 && BUILD_ERROR.exec(run.output)?.[0];
  if (unbuilt)
    return `Expected ${list(names)} to run, but a part of the project does not build (${unbuilt}), which is not red. Mend that, adding empty stubs so that the tests compile.`;
  const seen = run.tests.length > 0 ? `The report has ${list(run.tests.map((t) => t.name))}.` : "No test ran at all.";
  const hint =
    run.format === "go"
      ? " A panic ends all the tests of its package, so stubs must return."
      : ` ${run.unreached ?? ""}`.trimEnd();
  return `Expected ${list(names)} to run, but the report has no such test. ${seen} Use exactly the planned names, in a file that \`${run.command}\` picks up, and let nothing exit the process early.${hint}`;
}

/** Says so if the command failed because its program is not there, which no change to the code can mend. */
export function missingRunner(run: TestRun): string | null {
  if (run.format !== null || run.partial?.counts || run.exitCode === 0 || run.timedOut) return null;
  const name = NOT_FOUND.map((sign) => sign.exec(run.output)?.[1]).find(Boolean);
  if (!name && run.exitCode !== 126 && run.exitCode !== 127) return null;
  const what = name ? `"${name}" was not found` : "its program is missing or not executable";
  return `\`${run.command}\` ran no tests: ${what}. Install the test runner, or use a command that this project has.`;
}

/** The run in the log's fixed forms, which other tools read. */
export function resultLine(run: TestRun): string {
  if (run.timedOut) return `TESTS_ERROR: ${run.watchMode ? "watch mode never ends" : "timed out"}`;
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
