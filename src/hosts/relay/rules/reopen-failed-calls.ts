import { actionOfCall, actionOfInstance, giveUp } from "../calls.ts";
import { postNotices } from "../notices.ts";
import { driverOf, runtime, type Session } from "../session.ts";
import type { EventOf } from "../vocabulary.ts";

/** A host may report one failure as both events: the second finds no running action, and counts for nothing. */
export async function reopenFailedCalls(session: Session, event: EventOf<"agent_failed" | "call_failed">) {
  const action =
    event.kind === "agent_failed" ? actionOfInstance(session, event.instance) : actionOfCall(session, event.call);
  if (!action) return;
  if (event.kind === "call_failed" && event.lost) {
    await (await runtime()).loseInstance(session.place, action.id, driverOf(session.host));
    return;
  }
  if (!(await giveUp(session, action, "threw"))) return;
  postNotices(session.host, [`The call to ${action.role} (${action.id}) failed in the host.`]);
}
