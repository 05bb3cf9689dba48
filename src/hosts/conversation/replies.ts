// What the person says to a conversation that drives a session.

import { Fault } from "../../protocol/fault.ts";
import { peek } from "../../store/load.ts";
import { readReply } from "../answering.ts";
import { askAboutSession } from "./ask.ts";
import { bind } from "./binding.ts";
import { ending } from "./ending.ts";
import { startLoop } from "./loops.ts";
import { postOrder } from "./mailbox.ts";
import { openQuestion, questionOf } from "./question.ts";
import { driverOf, mustMayWrite, runtime, type Session } from "./session.ts";
import { type Decision, show } from "./vocabulary.ts";

/** Typed text answers the question that the person has seen. With none open, the runtime asks later what it was. */
export async function takeTypedText(session: Session, text: string): Promise<Decision> {
  const { host, binding, place, state } = session;
  const action = openQuestion(state);
  if (action && binding.shown === action.id) return takeAnswer(session, action.id, text);
  if (action) {
    postOrder(host, { kind: "ask", ...questionOf(host, place, action) });
    return show("That was not taken as an answer, because you had not seen this question yet.");
  }
  mustMayWrite(host);
  await (await runtime()).interject(place, driverOf(host), text);
  await startLoop(host, place);
  return show("Noted. Once no agent is working, you will be asked what to do with that message.");
}

export async function takeAnswer(session: Session, id: string, text: string): Promise<Decision> {
  const { host, binding, place, state } = session;
  const action = openQuestion(state);
  if (action?.id !== id) return show("That question is no longer open, so the answer does not count.");
  const reply = readReply(action, text);
  if (reply.kind === "pause") {
    await (await runtime()).pause(place);
    return show(await ending(host, place, peek(place)));
  }
  if (reply.kind === "ask") return askAboutSession(host, place, reply.question);

  mustMayWrite(host);
  try {
    const { notices } = await (await runtime()).answer(place, id, driverOf(host), text);
    bind(host, { ...binding, shown: undefined });
    const after = peek(place);
    if (after.status !== "active") return show([...notices, await ending(host, place, after)].join("\n"));
    await startLoop(host, place);
    return show(notices.join("\n"));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return show(`${error.message}\n${questionOf(host, place, action).howToType}`.trim());
  }
}
