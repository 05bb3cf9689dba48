import { RUN_NEXT } from "../next-step.ts";
import { postNotices } from "../notices.ts";
import { openQuestion, questionOf } from "../question.ts";
import { driverOf, runtime, type Session } from "../session.ts";
import { type Decision, type EventOf, inform } from "../vocabulary.ts";

/** An answer from the question tool counts only if the person saw the runtime's question and options. */
export async function takeTheAnswer(session: Session, { question, answer }: EventOf<"answered">): Promise<Decision> {
  const action = openQuestion(session.state);
  const ours = action && questionOf(session.place, action);
  if (!action || ours?.text !== question.text || ours.options.join("\n") !== question.options.join("\n")) {
    return inform(`That was not the runtime's question, so the answer does not count. ${RUN_NEXT}`);
  }
  return recordAnswer(session, action.id, answer);
}

export async function recordAnswer({ host, place }: Session, actionId: string, text: string): Promise<Decision> {
  const { notices } = await (await runtime()).answer(place, actionId, driverOf(host), text);
  postNotices(host, notices);
  return inform(`The cs-scientist runtime has taken this answer; do not act on it. ${RUN_NEXT}`);
}
