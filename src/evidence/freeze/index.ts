export { type Breach, breaches } from "./breaches.ts";
export { type Frozen, freeze } from "./freeze.ts";
export { weakenedRunner } from "./weakened.ts";
