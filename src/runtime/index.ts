export { ask, withdrawAsk } from "./ask.ts";
export type { StartRequest } from "./intake.ts";
export { ironRule, look, type Next, type NextAgentAction, type NextQuestion, next } from "./next.ts";
export {
  answer,
  assign,
  type Claim,
  claim,
  fail,
  interject,
  loseInstance,
  postpone,
  refuse,
  type Submitted,
  submit,
} from "./results.ts";
export { start } from "./start.ts";
export { abort, bug, changeGoal, hint, pause, redo, ref, release, repair, resume } from "./steering.ts";
