import { missingRunner } from "./missing-runner.ts";
import type { TestRun } from "./report.ts";
import { ending, having, headline } from "./wording.ts";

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
