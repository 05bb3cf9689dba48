import { isBound, readBinding } from "./binding.ts";
import { problemText } from "./problem.ts";
import { confineTheConversation } from "./rules/confine-the-conversation.ts";
import { awaitTheName, confineWorkers, WITHDRAWN } from "./rules/confine-workers.ts";
import { guardAgainstOutsiders } from "./rules/guard-against-outsiders.ts";
import { holdsSession, openSession, type Session } from "./session.ts";
import { counts } from "./triggers/counts.ts";
import { isWithheld, mayResume, parseTrigger } from "./triggers/parse.ts";
import { type Decision, deny, type Host, type HostEvent, PASS, show, withhold } from "./vocabulary.ts";

const commands = () => import("./commands.ts");
const replies = () => import("./replies.ts");
const restarts = () => import("./restarts.ts");

/** The one entry point for a host's events. It does not throw: a bound conversation fails closed on tool calls. */
export async function decide(host: Host, event: HostEvent): Promise<Decision> {
  try {
    const decision = await fromThePerson(host, event);
    if (decision) return decision;
    const binding = readBinding(host);
    if (binding?.stage === "session") return await route(openSession(host, binding), event);
    // An agent can outlive its conversation's binding, and must not come free with it.
    return event.kind === "tool" && event.agent?.role && event.call.kind !== "inert" ? WITHDRAWN : PASS;
  } catch (error) {
    return onError(host, event, problemText(error));
  }
}

async function fromThePerson(host: Host, event: HostEvent): Promise<Decision | null> {
  if (event.kind === "skill") return (await import("./skill.ts")).admitSkill(host, event.name);
  if (event.kind === "command") return (await commands()).runCommand(host, event);
  if (event.kind !== "message") return null;
  const trigger = parseTrigger(event.text);
  if (trigger && (await counts(host, trigger)))
    return (await import("./triggers/carry-out.ts")).carryOut(host, trigger);
  return isBound(host) || mayResume(event.text) ? (await commands()).readMessage(host, event.text) : null;
}

async function route(session: Session, event: HostEvent): Promise<Decision> {
  if (event.kind === "tool") {
    const { agent, call } = event;
    if (!agent) return confineTheConversation(session, call);
    if (agent.role === null) return guardAgainstOutsiders(session, call);
    return confineWorkers(await awaitTheName(session, agent), agent, call);
  }
  if (event.kind === "restarted") return (await restarts()).takeUpAgain(session);
  if (event.kind === "closed") await (await restarts()).leaveOnClose(session);
  if (event.kind !== "message") return PASS;
  if (holdsSession(session)) return (await replies()).takeTypedText(session, event.text);
  return session.binding.shown ? (await replies()).refuseLateAnswer(session) : PASS;
}

function onError(host: Host, event: HostEvent, problem: string): Decision {
  if (event.kind === "message" && isWithheld(parseTrigger(event.text))) return withhold(problem);
  if (event.kind === "tool") return isBound(host) ? deny(problem) : PASS;
  return event.kind === "closed" ? PASS : show(problem);
}
