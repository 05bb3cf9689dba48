export { type Breach, explainBreaches, frozenBreaches } from "./breaches.ts";
export { type Freeze, freezeTests } from "./freeze.ts";
export { type RunnerUse, runnerBreaches } from "./weakened.ts";
