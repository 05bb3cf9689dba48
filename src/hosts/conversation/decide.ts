import { isBound, readBinding } from "./binding.ts";
import { guardTool } from "./guard.ts";
import { problemText } from "./problem.ts";
import { holdsSession, openSession, type Session } from "./session.ts";
import { counts } from "./triggers/counts.ts";
import { isWithheld, mayResume, parseTrigger } from "./triggers/parse.ts";
import { type Decision, type Host, type HostEvent, PASS, show, withhold } from "./vocabulary.ts";

const commands = () => import("./commands.ts");
const replies = () => import("./replies.ts");
const restarts = () => import("./restarts.ts");

/** The one entry point for a host's events. It does not throw. */
export async function decide(host: Host, event: HostEvent): Promise<Decision> {
  if (event.kind === "tool") return guardTool(host, event);
  try {
    const decision = await fromThePerson(host, event);
    if (decision) return decision;
    const binding = readBinding(host);
    return binding?.stage === "session" ? await route(openSession(host, binding), event) : PASS;
  } catch (error) {
    return onError(event, problemText(error));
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
  if (event.kind === "restarted") return (await restarts()).takeUpAgain(session);
  if (event.kind === "closed") await (await restarts()).leaveOnClose(session);
  if (event.kind !== "message") return PASS;
  if (holdsSession(session)) return (await replies()).takeTypedText(session, event.text);
  return session.binding.shown ? (await replies()).refuseLateAnswer(session) : PASS;
}

function onError(event: HostEvent, problem: string): Decision {
  if (event.kind === "message" && isWithheld(parseTrigger(event.text))) return withhold(problem);
  return event.kind === "closed" ? PASS : show(problem);
}
