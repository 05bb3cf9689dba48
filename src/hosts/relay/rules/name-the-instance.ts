import { isEnrolled } from "../../../engine/roster.ts";
import type { AgentAction } from "../../../protocol/action.ts";
import { actionOfCall, actionOfInstance, runningAgents } from "../calls.ts";
import { driverOf, openSession, runtime, type Session } from "../session.ts";
import type { Agent } from "../vocabulary.ts";

const PATIENCE_MS = 5000;
const POLL_MS = 50;

/** A host may report a start twice, in either order, and only once with the call that caused it. */
export async function nameTheInstance(
  session: Session,
  { agent, call }: { agent: Agent; call?: string },
): Promise<void> {
  const { host, binding, place } = session;
  const [first, ...others] = candidates(session, agent);
  if (!first) return;
  const cause = call ?? host.callThatStarted?.(agent.instance);
  const action = cause === undefined ? (others.length === 0 ? first : undefined) : actionOfCall(session, cause);
  if (action?.instance !== null) return;
  try {
    await (await runtime()).assign(place, action.id, driverOf(host), agent.instance);
  } catch (error) {
    if (!actionOfInstance(openSession(host, binding), agent.instance)) throw error;
  }
}

/** One of several agents of a role can act, or even finish, before the host has said which call started it. */
export async function awaitTheName(before: Session, agent: Agent): Promise<Session> {
  let session = before;
  for (const deadline = Date.now() + PATIENCE_MS; candidates(session, agent).length > 0 && Date.now() < deadline; ) {
    const call = session.host.callThatStarted?.(agent.instance);
    if (call === undefined) await new Promise((wake) => setTimeout(wake, POLL_MS));
    else await nameTheInstance(session, { agent, call });
    session = openSession(session.host, session.binding);
    if (call !== undefined) break;
  }
  return session;
}

/** The actions that an agent which the session has never seen might have been sent for. */
function candidates(session: Session, { instance, role }: Agent): AgentAction[] {
  if (actionOfInstance(session, instance) || isEnrolled(session.state.roster, instance)) return [];
  return runningAgents(session).filter((action) => action.instance === null && action.role === role);
}
