export { baselineProblems, silencedTests, whyItFails } from "./baseline.ts";
export { type GreenExpectation, judgeGreen } from "./green.ts";
export { matches } from "./names.ts";
export { judgeRed } from "./red.ts";
export { namedTests, type TestRun } from "./report.ts";
export { type GreenRuns, runEach, runForGreen, runTests } from "./run.ts";
export { errorSignature } from "./signature.ts";
export { suggestCommands, testCommandProblems } from "./suggest.ts";
export { missingRunner, resultLine } from "./wording.ts";
