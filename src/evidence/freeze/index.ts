export { type Breach, breaches } from "./breaches.ts";
export { type Frozen, freeze } from "./freeze.ts";
export { explainBreaches, type Freeze, freezeTests, frozenBreaches, runnerBreaches } from "./frozen-tests.ts";
export { changedSettings, settingsOf } from "./settings.ts";
export { isNamedAsTest, isTestMaterial } from "./test-files.ts";
export { type RunnerUse, weakenedRunner } from "./weakened.ts";
