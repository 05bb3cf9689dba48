import type { AgentAction } from "../../protocol/action.ts";
import { readIfThere, scratchPath, writeWhole } from "./binding.ts";
import { driverOf, runtime, type Session } from "./session.ts";

/** The latest tool call that carried an action to an agent. */
export interface Call {
  id: string;
  /** In milliseconds since the epoch. */
  deadline: number;
}

export function recordCall({ host }: Session, actionId: string, call: Call): void {
  writeWhole(scratchPath(host, `${actionId}.json`), JSON.stringify(call));
}

export function callOf({ host }: Session, action: AgentAction): Call | null {
  return JSON.parse(readIfThere(scratchPath(host, `${action.id}.json`)) ?? "null");
}

export function runningActions({ state }: Session): AgentAction[] {
  return state.actions.filter(
    (action): action is AgentAction => action.kind === "invoke_agent" && action.state === "running",
  );
}

export function actionOfInstance(session: Session, instance: string): AgentAction | undefined {
  return runningActions(session).find((action) => action.instance === instance);
}

export function actionOfCall(session: Session, call: string): AgentAction | undefined {
  return runningActions(session).find((action) => callOf(session, action)?.id === call);
}

export async function giveUp(session: Session, action: AgentAction, reason: "timeout" | "threw" | "null") {
  await (await runtime()).fail(session.place, action.id, driverOf(session.host), { reason });
}
