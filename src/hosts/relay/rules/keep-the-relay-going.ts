import { bind } from "../binding.ts";
import { giveUp, runningAgents } from "../calls.ts";
import { actionsToSend, RUN_NEXT } from "../next-step.ts";
import { noticesSize, postNotices } from "../notices.ts";
import { withdrawUnsentAsks } from "../own-asks.ts";
import { askToRepeat, isRepeatedIn, openQuestion, questionOf, typedForm } from "../question.ts";
import { holdsSession, isDriving, openSession, type Session } from "../session.ts";
import { type Decision, type EventOf, PASS } from "../vocabulary.ts";
import { takeUnsaid } from "./show-the-guides-answer.ts";
import { wasSpoken } from "./speak-the-question.ts";

const MAX_NUDGES = 3;
const STOPPED = "The model stopped with work due. Type /cs-scientist resume to go on, or /cs-scientist pause.";

/** Breach 3: the relay may stop only to wait for an agent or a person. */
export async function keepTheRelayGoing(before: Session, event: EventOf<"stop">): Promise<Decision> {
  const session = event.rehearsal ? before : await reopenAbandoned(before, event.working);
  const { host, binding, place, state } = session;
  if (binding.asking === "guest" && !isDriving(session)) return PASS;
  const action = state.asks.length > 0 ? undefined : openQuestion(state);
  if (actionsToSend(state).length > 0 || (!action && runningAgents(session).length === 0)) {
    return nudge(session, event, `The session has work due. ${RUN_NEXT}`);
  }
  if (!action) return PASS;

  const question = typedForm(questionOf(place, action), action);
  const unsaid = takeUnsaid(host, event.lastMessage);
  if (unsaid) return nudge(session, event, askToRepeat(unsaid + question));
  if (!(await wasSpoken(session, action, event.lastMessage)) && !isRepeatedIn(event.lastMessage, question)) {
    if (question.length + noticesSize(host) > host.displayLimit) return nudge(session, event, askToRepeat(question));
    postNotices(host, [question]);
  }
  if (!event.rehearsal) bind(host, { ...binding, shown: action.id });
  return PASS;
}

/** A call that the user refused, or an agent that they killed, ends with no event of its own. */
async function reopenAbandoned(session: Session, working: string[]): Promise<Session> {
  const abandoned = runningAgents(session).filter(({ instance }) =>
    instance === null ? working.length === 0 : !working.includes(instance),
  );
  for (const action of abandoned) await giveUp(session, action, "null");
  return abandoned.length > 0 ? openSession(session.host, session.binding) : session;
}

async function nudge(session: Session, { rehearsal }: EventOf<"stop">, text: string): Promise<Decision> {
  const { host, binding, state } = session;
  const count = binding.nudges?.seq === state.seq ? binding.nudges.count : 0;
  if (rehearsal) return count < MAX_NUDGES ? { kind: "nudge", text } : PASS;
  if (count < MAX_NUDGES) {
    bind(host, { ...binding, nudges: { seq: state.seq, count: count + 1 } });
    return { kind: "nudge", text };
  }
  bind(host, { ...binding, nudges: undefined });
  await withdrawUnsentAsks(session, "the model did not send its agent");
  if (holdsSession(session)) postNotices(host, [STOPPED]);
  return PASS;
}
