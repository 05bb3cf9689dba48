import { rmSync } from "node:fs";
import type { AgentAction } from "../../protocol/action.ts";
import { Fault } from "../../protocol/fault.ts";
import { writeWhole } from "../../store/files.ts";
import { readScratch, scratchPath } from "./binding.ts";
import { postNotices } from "./notices.ts";
import { driverOf, isDriving, openSession, runtime, type Session } from "./session.ts";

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
  return JSON.parse(readScratch(host, `${action.id}.json`) ?? "null");
}

export function runningAgents({ state }: Session): AgentAction[] {
  return [...state.actions, ...state.asks].filter(
    (action): action is AgentAction => action.kind === "invoke_agent" && action.state === "running",
  );
}

export function actionOfInstance(session: Session, instance: string): AgentAction | undefined {
  return runningAgents(session).find((action) => action.instance === instance);
}

export function actionOfCall(session: Session, call: string): AgentAction | undefined {
  return runningAgents(session).find((action) => callOf(session, action)?.id === call);
}

/** False if another event got there first, as happens when agents work side by side. */
export async function giveUp(
  session: Session,
  action: AgentAction,
  reason: "timeout" | "threw" | "null",
): Promise<boolean> {
  const { host, binding, place } = session;
  try {
    const { notices } = await (await runtime()).fail(place, action.id, driverOf(host), { reason });
    postNotices(host, notices);
  } catch (error) {
    const now = openSession(host, binding);
    if (error instanceof Fault && !(isDriving(now) && runningAgents(now).some(({ id }) => id === action.id)))
      return false;
    throw error;
  }
  // A sibling's event must not hold the next call to this one's deadline.
  rmSync(scratchPath(host, `${action.id}.json`), { force: true });
  return true;
}
