import { DISK_FULL, Fault, isDiskFull } from "../../protocol/fault.ts";
import { isBound, readBinding } from "./binding.ts";
import { RUN_NEXT } from "./next-step.ts";
import { postNotices, takeNotices } from "./notices.ts";
import { confineTheRelay } from "./rules/confine-the-relay.ts";
import { confineWorkers, WITHDRAWN } from "./rules/confine-workers.ts";
import { enforceTheTimeLimit } from "./rules/enforce-the-time-limit.ts";
import { guardAgainstOutsiders } from "./rules/guard-against-outsiders.ts";
import { handBack, speakTheEnding } from "./rules/hand-back.ts";
import { keepTheRelayGoing } from "./rules/keep-the-relay-going.ts";
import { awaitTheName, nameTheInstance } from "./rules/name-the-instance.ts";
import { reopenFailedCalls } from "./rules/reopen-failed-calls.ts";
import { speakTheQuestion } from "./rules/speak-the-question.ts";
import { leaveOnClose, takeUpAgain } from "./rules/survive-restarts.ts";
import { takeTheAnswer } from "./rules/take-the-answer.ts";
import { takeTheResult } from "./rules/take-the-result.ts";
import { takeTypedText } from "./rules/take-typed-text.ts";
import { holdsSession, isDriving, openSession, type Session } from "./session.ts";
import { counts } from "./triggers/counts.ts";
import { isWithheld, mayResume, parseTrigger } from "./triggers/parse.ts";
import {
  type Decision,
  deny,
  type Host,
  type HostEvent,
  inform,
  PASS,
  type Ruling,
  show,
  withhold,
} from "./vocabulary.ts";

const commands = () => import("./commands.ts");

/** The one entry point for a host's adapter. It does not throw: a bound conversation fails closed on tool calls. */
export async function decide(host: Host, event: HostEvent): Promise<Ruling> {
  let decision: Decision;
  try {
    decision = (await fromThePerson(host, event)) ?? PASS;
    const binding = decision === PASS ? readBinding(host) : null;
    if (binding?.stage === "session") {
      const session = openSession(host, binding);
      if (event.kind === "stop" && !isDriving(session)) return handBack(session, event);
      decision = await route(
        isDriving(session) && event.kind !== "speaking" ? await bringUpToDate(session, event) : session,
        event,
      );
      if (event.kind === "stop" && binding.asking === "guest") {
        // The stop itself may have closed the last ask.
        const after = openSession(host, binding);
        if (!isDriving(after)) return handBack(after, event);
      }
    } else if (event.kind === "tool" && event.agent?.role && event.call.kind !== "inert") {
      // An agent can outlive its conversation's binding, and must not come free with it.
      decision = WITHDRAWN;
    }
  } catch (error) {
    return ruling(host, event, () => onError(host, event, error));
  }
  return ruling(host, event, () => decision);
}

/** Notices are kept on disk, so one about a full disk is handed to the host at once. */
function ruling(host: Host, event: HostEvent, decided: () => Decision): Ruling {
  let decision: Decision = PASS;
  try {
    decision = decided();
    return { decision, notices: reachesThePerson(event, decision) ? takeNotices(host) : [] };
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    return { decision, notices: [DISK_FULL] };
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

async function bringUpToDate(session: Session, event: HostEvent): Promise<Session> {
  const agent = event.kind === "tool" || event.kind === "agent_finished" ? event.agent : null;
  return enforceTheTimeLimit(agent ? await awaitTheName(session, agent) : session);
}

async function route(session: Session, event: HostEvent): Promise<Decision> {
  if (event.kind === "tool") {
    const { agent, call } = event;
    if (!agent) return confineTheRelay(session, call);
    return agent.role === null ? guardAgainstOutsiders(session, call) : confineWorkers(session, agent, call);
  }
  if (event.kind === "restarted") return takeUpAgain(session);
  if (event.kind === "closed") await leaveOnClose(session);
  if (!isDriving(session)) return event.kind === "speaking" ? speakTheEnding(session, event) : PASS;
  switch (event.kind) {
    case "message":
      return takeTypedText(session, event.text);
    case "answered":
      return holdsSession(session) ? takeTheAnswer(session, event) : PASS;
    case "speaking":
      return session.host.speaks ? speakTheQuestion(session) : PASS;
    case "stop":
      return keepTheRelayGoing(session, event);
    case "compacted":
      return (await import("./briefing.ts")).briefing(session.place);
    case "agent_started":
      await nameTheInstance(session, event);
      break;
    case "agent_finished":
      await takeTheResult(session, event);
      break;
    case "agent_failed":
    case "call_failed":
      await reopenFailedCalls(session, event);
      break;
  }
  return PASS;
}

function onError(host: Host, event: HostEvent, error: unknown): Decision {
  const problem =
    error instanceof Fault
      ? error.message
      : isDiskFull(error)
        ? DISK_FULL
        : `cs-scientist failed: ${error instanceof Error ? error.message : error}\n` +
          "Run `cs-scientist doctor` in a terminal. /cs-scientist pause hands this conversation back.";
  if (event.kind === "message" && isWithheld(parseTrigger(event.text))) return withhold(problem);
  if (["command", "skill", "message"].includes(event.kind)) return show(problem);
  if (!isBound(host) || event.kind === "speaking") return PASS;
  if (event.kind === "tool") return deny(problem);
  // Both reports of a start may try to name the instance, and the loser's refusal is no news.
  if (event.kind !== "agent_started") postNotices(host, [problem]);
  return event.kind === "answered" ? inform(`${problem} ${RUN_NEXT}`) : PASS;
}

function reachesThePerson(event: HostEvent, decision: Decision): boolean {
  // A host folds shell calls out of sight, and a notice with them.
  if (event.kind === "tool") return ["dispatch", "resume", "ask"].includes(decision.kind);
  return decision.kind !== "show" && ["message", "command", "answered", "stop"].includes(event.kind);
}
