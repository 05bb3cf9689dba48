export { planFitProblems, scopeProblems } from "./checks.ts";
export { Plan, Scope, type Task } from "./schemas.ts";
export { filesOf, inOrder, isJudgedByCheck, needsRed } from "./tasks.ts";
export { TASK_GUIDE, taskText, verifierGuide } from "./text.ts";
