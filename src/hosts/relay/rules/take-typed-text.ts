import { bind } from "../binding.ts";
import { RUN_NEXT } from "../next-step.ts";
import { postNotices } from "../notices.ts";
import { withdrawUnsentAsks } from "../own-asks.ts";
import { openQuestion, questionOf, typedForm } from "../question.ts";
import { driverOf, holdsSession, runtime, type Session } from "../session.ts";
import { type Decision, inform, PASS, show } from "../vocabulary.ts";
import { recordAnswer } from "./take-the-answer.ts";

/** A host with no display still gives a short answer to a message whole. */
const ANY_HOST_SHOWS = 9000;

/** Typed text answers the question that the person has seen. With none open, the runtime asks later what it was. */
export async function takeTypedText(session: Session, text: string): Promise<Decision> {
  const { host, binding, place, state } = session;
  if (!holdsSession(session)) {
    // A conversation that only asks stays the person's.
    await withdrawUnsentAsks(session, "the conversation went on");
    return PASS;
  }
  const action = openQuestion(state);
  if (action && binding.shown === action.id) return recordAnswer(session, action.id, text);
  if (action) {
    const question = typedForm(questionOf(place, action), action);
    if (question.length > Math.max(host.displayLimit, ANY_HOST_SHOWS)) {
      return inform("That is no answer, because the person has not seen the open question yet. End your turn.");
    }
    bind(host, { ...binding, shown: action.id });
    return show(`That was not taken as an answer, because you had not seen this question yet.\n\n${question}`);
  }
  await (await runtime()).interject(place, driverOf(host), text);
  postNotices(host, ["Noted. Once no agent is working, you will be asked what to do with that message."]);
  return inform(`The cs-scientist runtime has kept this message and will ask about it; do not act on it. ${RUN_NEXT}`);
}
