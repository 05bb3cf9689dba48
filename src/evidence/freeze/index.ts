export type { Breach } from "./breaches.ts";
export { explainBreaches, type Freeze, freezeTests, frozenBreaches, runnerBreaches } from "./frozen-tests.ts";
export { isTestMaterial } from "./test-files.ts";
export type { RunnerUse } from "./weakened.ts";
