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
export { runTests, type TestRun } from "./run.ts";
export { verifierGuideData } from "./suggest.ts";
