import { type Action, type AgentAction, type HumanAction, isRuntimeAction } from "../protocol/action.ts";
import { type Fault, refused } from "../protocol/fault.ts";
import type { State } from "./state.ts";

/** The actions to carry out now. A question that the engine has put to the person holds back the rest. */
export function dueActions(state: State): Action[] {
  const interruption = state.actions.findLast((action) => action.kind === "human_gate" && action.interruption);
  return interruption ? [...runningActions(state), interruption] : state.actions;
}

export function runningActions(state: State): Action[] {
  return state.actions.filter((action) => action.state === "running");
}

export function dueAgentAction(state: State, id: string): AgentAction {
  const action = dueAction(state, id);
  if (action.kind === "invoke_agent") return action;
  if (isRuntimeAction(action)) throw runtimesOwn(id);
  throw refused(`${id} is a question for a person. Use: cs-scientist answer ${id}`);
}

export function dueQuestion(state: State, id: string): HumanAction {
  const action = dueAction(state, id);
  if (action.kind === "human_gate") return action;
  if (isRuntimeAction(action)) throw runtimesOwn(id);
  throw refused(`${id} is an agent's action, not a question. Use: cs-scientist submit ${id}`);
}

function runtimesOwn(id: string): Fault {
  return refused(`The runtime carries ${id} out itself, and takes no one's word for it. Run: cs-scientist next`);
}

function dueAction(state: State, id: string): Action {
  const due = dueActions(state);
  const action = due.find((open) => open.id === id);
  if (action) return action;
  const number = Number(/^a(\d+)$/.exec(id)?.[1]);
  const why = state.actions.some((open) => open.id === id)
    ? "must wait for a person's answer"
    : number <= state.actionCount
      ? "is closed, and an action takes one result"
      : "does not exist";
  const instead = due.length > 0 ? `Open now: ${due.map((open) => open.id).join(", ")}.` : "Nothing is open.";
  // Someone whose command died before it answered needs to know that it counted.
  const kept = Object.values(state.results).some(({ path }) => path.startsWith(`actions/${id}/`));
  throw refused(
    `Action ${id} ${why}. ${kept ? "What was sent for it earlier was accepted. " : ""}${instead} Run: cs-scientist next`,
  );
}

/** Why no further agent may be called, if so. */
export function spentBudget({ calls, costUsd, settings }: State): string | null {
  if (calls >= settings.max_calls) {
    return `the limit of ${settings.max_calls} agent calls (max_calls) is reached; resume with a higher --max-calls`;
  }
  if (settings.budget_usd !== null && (costUsd ?? 0) >= settings.budget_usd) {
    return `the budget of $${settings.budget_usd} (budget_usd) is spent; resume with a higher --budget-usd`;
  }
  return null;
}
