import { spentBudget } from "../engine/actions.ts";
import type { State } from "../engine/state.ts";

/**
 * How many more agents a driver may start now. While some are at work, the budget counts too: the runtime would refuse
 * a call beyond it, and what is already paid for must be let finish. With none at work, that refusal pauses the session.
 */
export function freeSlots(state: State): number {
  const { limits, max_calls } = state.settings;
  const working = state.actions.filter((action) => action.kind === "invoke_agent" && action.state === "running").length;
  if (spentBudget(state)) return working === 0 ? 1 : 0;
  return Math.max(0, Math.min(limits.parallel_agents - working, max_calls - state.calls));
}
