import { actionOfInstance } from "../calls.ts";
import { postNotices } from "../notices.ts";
import { driverOf, runtime, type Session } from "../session.ts";
import type { EventOf } from "../vocabulary.ts";
import { showTheGuidesAnswer } from "./show-the-guides-answer.ts";

/** A result comes from the instance that holds the action; any other's is dropped. A correction is due like any call. */
export async function takeTheResult(session: Session, { agent, reply }: EventOf<"agent_finished">): Promise<void> {
  const action = actionOfInstance(session, agent.instance);
  if (!action) return;
  const { submit } = await runtime();
  const result = await submit(session.place, action.id, driverOf(session.host), { instance: agent.instance, reply });
  postNotices(session.host, result.notices);
  if (result.answer !== undefined) showTheGuidesAnswer(session, action.id, result.answer);
}
