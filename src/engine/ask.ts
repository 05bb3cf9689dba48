import type { Ask, Driver, Ref } from "../protocol/action.ts";
import { dispatchEnvelope } from "../protocol/envelope.ts";
import { refused } from "../protocol/fault.ts";
import { answerFile } from "../protocol/paths.ts";
import { GUIDE } from "../protocol/roles.ts";
import { howToRaise } from "../protocol/settings.ts";
import { FAILURE_TEXT } from "./dispatch.ts";
import { dossier } from "./dossier.ts";
import { DIVIDER } from "./prompts.ts";
import type { Turn } from "./turn.ts";

// An ask stands beside the cycle: it is no step's action, needs no hold on the session, and gets one call.

/** With `withheld`, the guide gets nothing that the person may not see yet, so it has nothing to let slip. */
export function openAsk(turn: Turn, question: Ref, driver: Driver | null, withheld: boolean): string {
  const id = `q${turn.state.askCount + 1}`;
  const handoff = dispatchEnvelope(GUIDE, dossier(turn, turn.read(question), withheld));
  const ask: Ask = {
    id,
    step: "ask",
    visit: 1,
    state: "open",
    kind: "invoke_agent",
    role: GUIDE,
    prompt: turn.store(`asks/${id}/prompt.md`, turn.world.rolePrompt(GUIDE) + DIVIDER + handoff),
    resume: null,
    instance: null,
    reads: [],
    writes: [],
    notes: [],
    rejections: 0,
    problems: null,
    failures: 0,
    question,
    driver,
  };
  turn.emit({ type: "ask_opened", ask });
  return id;
}

/** A spent budget does not refuse it: only a person asks, and may be asking about just that. */
export function claimAsk(turn: Turn, ask: Ask, driver: Driver): void {
  if (ask.state === "running") throw refused(`${ask.id} has been dispatched already. Wait for its result.`);
  turn.emit({ type: "ask_claimed", id: ask.id, driver });
}

/** Gives the answer, or null if the reply is none. */
export function takeAnswer(turn: Turn, { id }: Ask, reply: string): string | null {
  const limit = turn.state.settings.limits.result_bytes;
  if (!reply.trim()) return dropAsk(turn, id, `its call ${FAILURE_TEXT.null}`);
  if (Buffer.byteLength(reply) > limit)
    return dropAsk(turn, id, `the reply is over ${limit} bytes; to allow more, ${howToRaise("result_bytes")}`);
  turn.emit({ type: "ask_closed", id, answer: turn.store(answerFile(id), reply) });
  turn.log("subagent_return", `Answered ${id}, the user's question about the session.`, "done", GUIDE);
  return reply;
}

export function dropAsk(turn: Turn, id: string, reason: string): null {
  turn.emit({ type: "ask_closed", id, answer: null });
  turn.log("subagent_return", `${id} got no answer: ${reason}.`, "unanswered", GUIDE);
  turn.announce(`Your question ${id} got no answer: ${reason}. The session is unaffected, and you can ask again.`);
  return null;
}
