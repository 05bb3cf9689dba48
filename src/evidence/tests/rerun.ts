import { type Green, type GreenExpectation, judgeGreen } from "./green.ts";
import type { TestRun } from "./report.ts";
import { runTests, type TestBench } from "./run.ts";

export interface GreenRuns extends Omit<Green, "newFailures"> {
  runs: TestRun[];
  /** Failed, then passed with nothing changed. */
  flakes: string[];
}

/** Runs tests that should pass. A test that passed before and fails now gets one more run. */
export async function runForGreen(bench: TestBench, command: string, expected: GreenExpectation): Promise<GreenRuns> {
  const first = await runTests(bench, command);
  const judged = judgeGreen(first, expected);
  if (judged.newFailures.length === 0) return { ...judged, runs: [first], flakes: [] };
  const second = await runTests(bench, command);
  const again = judgeGreen(second, expected);
  return { ...again, runs: [first, second], flakes: again.problems.length === 0 ? judged.newFailures : [] };
}
