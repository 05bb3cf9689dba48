import { dueActions } from "../../engine/actions.ts";
import type { State } from "../../engine/state.ts";
import type { AgentAction } from "../../protocol/action.ts";
import { type Decision, deny } from "./vocabulary.ts";

export const NEXT = "cs-scientist next";
export const RUN_NEXT = `Run \`${NEXT}\`, with nothing else on the line, and make the call that it names.`;

export function refuseRelay(reason: string): Decision {
  return deny(`${reason} ${RUN_NEXT}`);
}

export function actionsToSend(state: State): AgentAction[] {
  return dueActions(state).filter(
    (action): action is AgentAction => action.kind === "invoke_agent" && action.state === "open",
  );
}
