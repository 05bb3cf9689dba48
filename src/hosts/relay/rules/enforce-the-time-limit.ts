import { callOf, giveUp, runningAgents } from "../calls.ts";
import { postNotices } from "../notices.ts";
import { openSession, type Session } from "../session.ts";

/** A hook cannot end an agent. Taking its action away denies its further tools and drops its result. */
export async function enforceTheTimeLimit(session: Session): Promise<Session> {
  const late = runningAgents(session).filter((action) => (callOf(session, action)?.deadline ?? Infinity) < Date.now());
  for (const action of late) {
    if (!(await giveUp(session, action, "timeout"))) continue;
    postNotices(session.host, [`${action.role} (${action.id}) passed the time limit for an agent call.`]);
  }
  return late.length > 0 ? openSession(session.host, session.binding) : session;
}
