export { baselineProblems, silencedTests, whyItFails } from "./baseline.ts";
export {
  errorSignature,
  type GreenExpectation,
  judgeGreen,
  judgeRed,
  matches,
  missingRunner,
  resultLine,
} from "./judge.ts";
export { titleOf } from "./names.ts";
export type { TestRun } from "./report.ts";
export { type GreenRuns, runForGreen } from "./rerun.ts";
export { runEach, runTests } from "./run.ts";
export { verifierGuideData } from "./suggest.ts";
