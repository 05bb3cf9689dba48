import { dueActions } from "../../engine/actions.ts";
import type { State } from "../../engine/state.ts";
import type { AgentAction } from "../../protocol/action.ts";
import { freeSlots } from "../slots.ts";
import { type Decision, deny } from "./vocabulary.ts";

export const NEXT = "cs-scientist next";
export const RUN_NEXT = `Run \`${NEXT}\`, with nothing else on the line, and make the call that it names.`;

export function refuseRelay(reason: string): Decision {
  return deny(`${reason} ${RUN_NEXT}`);
}

/** The agents to send now. The rest of a fan-out waits for a free slot. */
export function actionsToSend(state: State): AgentAction[] {
  const due = dueActions(state)
    .filter((action): action is AgentAction => action.kind === "invoke_agent" && action.state === "open")
    .slice(0, freeSlots(state));
  return [...state.asks.filter((ask) => ask.state === "open"), ...due];
}
