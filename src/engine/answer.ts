import type { Driver, HumanAction, Ref } from "../protocol/action.ts";
import { badInput, refused } from "../protocol/fault.ts";
import { howToRaise } from "../protocol/settings.ts";
import { dueQuestion } from "./actions.ts";
import { readChoice } from "./choice.ts";
import { resolveInterruption } from "./interruptions.ts";
import { REPLAN, stepOf } from "./mode.ts";
import { openAskStep } from "./open.ts";
import { takeRoute } from "./route.ts";
import { WANTS_CHANGED } from "./steps/question.ts";
import type { Turn } from "./turn.ts";
import { userSaid } from "./user-words.ts";

/** Gives the text that the person typed earlier, if they now say that it is a question about the session. */
export function answer(turn: Turn, id: string, driver: Driver, text: string): Ref | null {
  const action = dueQuestion(turn.state, id);
  const limit = turn.state.settings.limits.topic_bytes;
  if (!text.trim()) throw badInput(`The answer to ${id} is empty. The question is in ${turn.pathOf(action.prompt)}.`);
  if (Buffer.byteLength(text) > limit)
    throw badInput(`The answer is over ${limit} bytes. Shorten it, or ${howToRaise("topic_bytes")}.`);
  const { option: choice = null, words = "" } = action.options ? readChoice(action.options, text) : {};

  const stored = turn.store(`actions/${id}/answer.md`, choice ?? text);
  turn.emit({ type: "answer_accepted", id, answer: stored, choice, via: driver.kind });
  turn.log("human_answer", `The user answered ${id} (${action.gateId}).`, choice, "user");
  const step = stepOf(turn, turn.state.step);
  if (action.interruption) resolveInterruption(turn, action, choice ?? text);
  else if (step.kind === "ask") takeRoute(turn, step.accept(turn, choice ?? text, action));
  if (words) {
    const next = questionForWords(turn, action);
    if (next) return answer(turn, next.id, driver, words);
    const replans = choice === REPLAN && turn.mode.definition.replan;
    if (!replans && !sendsWorkBack(turn, action))
      throw refused(
        `"${choice}" takes no words after it, so nothing was done. Answer with one of these alone: ${action.options?.join(", ")}`,
      );
    userSaid(turn, WANTS_CHANGED, words);
  }
  return action.interruption?.kind === "interjection" && choice === "question" ? action.interruption.text : null;
}

/** The question for free text to which the answer to `answered` has led directly, if there is one. */
function questionForWords(turn: Turn, answered: HumanAction): HumanAction | undefined {
  if (turn.state.status !== "active") return undefined;
  const step = stepOf(turn, turn.state.step);
  if (!answered.interruption && step.kind === "ask" && !step.options) openAskStep(turn, turn.state.step, step);
  const last = turn.events.findLast(({ type }) => type === "action_opened" || type === "answer_accepted");
  const opened = last?.type === "action_opened" ? last.action : undefined;
  return opened?.kind === "human_gate" && !opened.options ? opened : undefined;
}

/** Whether the answer has led to an agent that stands before the question, and has worked already. */
function sendsWorkBack({ mode, state }: Turn, answered: HumanAction): boolean {
  const order = Object.keys(mode.steps);
  const hasWorked = state.step in state.results || state.step in state.fanOuts;
  return (
    mode.steps[state.step]?.kind === "worker" && hasWorked && order.indexOf(state.step) < order.indexOf(answered.step)
  );
}
