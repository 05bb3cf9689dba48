// What the person says to a conversation that drives a session.

import type { HumanAction } from "../../protocol/action.ts";
import { Fault } from "../../protocol/fault.ts";
import * as runtime from "../../runtime/index.ts";
import { peek } from "../../store/load.ts";
import { howToReply, readReply } from "../answering.ts";
import { askAboutSession } from "./ask.ts";
import { bind } from "./binding.ts";
import { ending } from "./ending.ts";
import { startLoop } from "./loops.ts";
import { postOrder } from "./mailbox.ts";
import { openQuestion, questionOf } from "./question.ts";
import { driverOf, mustMayWrite, type Session } from "./session.ts";
import { type Decision, show } from "./vocabulary.ts";

/** Typed text answers the question that the person has seen. With none open, the runtime asks later what it was. */
export async function takeTypedText(session: Session, text: string): Promise<Decision> {
  const { host, binding, place, state } = session;
  const action = openQuestion(state);
  if (action && binding.shown === action.id) return takeAnswer(session, action, text);
  if (action) {
    postOrder(host, questionOf(host, place, action));
    return show("That was not taken as an answer, because you had not seen this question yet.");
  }
  mustMayWrite(host);
  await runtime.interject(place, driverOf(host), text);
  await startLoop(host, place);
  return show("Noted. Once no agent is working, you will be asked what to do with that message.");
}

/** No loop runs at a question, so nobody has told the person that the session has left this conversation. */
export async function refuseLateAnswer({ host, binding, place, state }: Session): Promise<Decision> {
  bind(host, { ...binding, shown: undefined });
  const lost = "Your message was neither taken as an answer nor sent to the model. The conversation is yours again.";
  return show(`${await ending(host, place, state)}\n${lost}`);
}

async function takeAnswer(
  { host, binding, place, state }: Session,
  action: HumanAction,
  text: string,
): Promise<Decision> {
  const reply = readReply(state, action, text);
  if (reply.kind === "pause") {
    await runtime.pause(place);
    return show(await ending(host, place, peek(place)));
  }
  if (reply.kind === "ask") return askAboutSession(host, place, reply.question);

  mustMayWrite(host);
  try {
    const { notices } = await runtime.answer(place, action.id, driverOf(host), text);
    bind(host, { ...binding, shown: undefined });
    const after = peek(place);
    if (after.status === "active") await startLoop(host, place);
    else notices.push(await ending(host, place, after));
    // The answer may have been that earlier text was a question, which is answered even if the session has ended.
    if (after.askCount > state.askCount) await startLoop(host, place, after.asks.at(-1)?.id);
    return show(notices.join("\n"));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return show(`${error.message}\n${howToReply(state, action)}`.trim());
  }
}
