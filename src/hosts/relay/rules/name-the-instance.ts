import { actionOfCall, actionOfInstance, runningActions } from "../calls.ts";
import { driverOf, runtime, type Session } from "../session.ts";
import type { EventOf } from "../vocabulary.ts";

/** A host may report a start twice, in either order, and only once with the call that caused it. */
export async function nameTheInstance(session: Session, { agent, call }: EventOf<"agent_started">): Promise<void> {
  if (actionOfInstance(session, agent.instance)) return;
  const unnamed = runningActions(session).filter((action) => action.instance === null && action.role === agent.role);
  const action = call === undefined ? (unnamed.length === 1 ? unnamed[0] : undefined) : actionOfCall(session, call);
  if (action?.instance !== null) return;
  await (await runtime()).assign(session.place, action.id, driverOf(session.host), agent.instance);
}
