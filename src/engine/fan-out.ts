import { type AgentAction, slotOf } from "../protocol/action.ts";
import type { Failure } from "../protocol/events.ts";
import { agentStepOf } from "./mode.ts";
import { openAgentAction } from "./open.ts";
import { takeRoute } from "./route.ts";
import type { Turn } from "./turn.ts";

/** Opens the branches that have no action and have not ended, or joins once all have. Says whether it did anything. */
export function advanceFanOut(turn: Turn): boolean {
  const { step: name, fanning, fanOuts, actions, notes } = turn.state;
  const fanOut = fanOuts[name];
  if (!fanning || !fanOut) return false;
  const step = agentStepOf(turn, { step: name });
  const unfinished = fanOut.branches.filter(
    (branch) => !Object.hasOwn(fanOut.done, branch) && !Object.hasOwn(fanOut.lost, branch),
  );
  if (unfinished.length === 0 && actions.length === 0 && step.join) {
    takeRoute(turn, step.join(turn, fanOut));
    return true;
  }
  const idle = unfinished.filter((branch) => !actions.some((action) => action.branch === branch));
  for (const branch of idle) turn.within(branch, () => openAgentAction(turn, name, step, notes));
  return idle.length > 0;
}

export function mayBeLost(turn: Turn, action: AgentAction): boolean {
  return action.branch !== undefined && !agentStepOf(turn, action).required;
}

/** Gives a withdrawn action's branch up, if the work can go on without it. Says whether it did. */
export function loseBranch(turn: Turn, action: AgentAction, receipt: Failure): boolean {
  if (!action.branch || !mayBeLost(turn, action)) return false;
  const slot = slotOf(action);
  turn.emit({ type: "branch_lost", branch: action.branch, receipt });
  turn.emit({ type: "caveat_changed", key: `lost ${slot}`, text: `lost branch: ${slot} (${receipt})` });
  turn.announce(`One part of this step (${action.branch}) gave no result; the work goes on without it.`);
  return true;
}
