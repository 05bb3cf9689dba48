import type { Driver, Ref } from "../protocol/action.ts";
import { badInput, refused } from "../protocol/fault.ts";
import { howToRaise } from "../protocol/settings.ts";
import { oneLine } from "../protocol/text.ts";
import { dueQuestion } from "./actions.ts";
import { resolveInterruption } from "./interruptions.ts";
import { type Mode, stepOf } from "./mode.ts";
import { takeRoute } from "./route.ts";
import type { Turn } from "./turn.ts";

/** Gives the text that the person typed earlier, if they now say that it is a question about the session. */
export function answer(turn: Turn, mode: Mode, id: string, driver: Driver, text: string): Ref | null {
  const action = dueQuestion(turn.state, id);
  const limit = turn.state.settings.limits.topic_bytes;
  if (!text.trim()) throw badInput(`The answer to ${id} is empty. The question is in ${turn.pathOf(action.prompt)}.`);
  if (Buffer.byteLength(text) > limit)
    throw badInput(`The answer is over ${limit} bytes. Shorten it, or ${howToRaise("topic_bytes")}.`);
  const choice = action.options && choose(action.options, text);

  const stored = turn.store(`actions/${id}/answer.md`, text);
  turn.emit({ type: "answer_accepted", id, answer: stored, choice, via: driver.kind });
  turn.log("human_answer", `The user answered ${id} (${action.gateId}).`, choice, "user");
  const step = stepOf(mode, turn.state.step);
  if (action.interruption) resolveInterruption(turn, mode, action, choice ?? text);
  else if (step.kind === "ask") takeRoute(turn, mode, step.accept(turn, choice ?? text, action));
  return action.interruption?.kind === "interjection" && choice === "question" ? action.interruption.text : null;
}

/** The option that a person meant. Case, spaces and its number are forgiven. */
export function choose(options: string[], text: string): string {
  const squeeze = (words: string): string => words.toLowerCase().replace(/\s+/g, "");
  const given = squeeze(text);
  const choice = options.find((option, at) =>
    ["", `${at + 1}.`, `${at + 1})`].some((number) => given === number + squeeze(option)),
  );
  const meant = choice ?? (/^\d+[.)]?$/.test(given) ? options[Number.parseInt(given, 10) - 1] : undefined);
  if (meant) return meant;
  throw refused(`"${oneLine(text, 60)}" is not one of the options. Answer with one of: ${options.join(", ")}`);
}
