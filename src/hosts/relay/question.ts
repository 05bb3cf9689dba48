import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dueActions } from "../../engine/actions.ts";
import type { State } from "../../engine/state.ts";
import type { HumanAction } from "../../protocol/action.ts";
import { type Place, sessionDir } from "../../store/project.ts";
import type { Question } from "./vocabulary.ts";

const TOOL_MAX_OPTIONS = 4;
/** A question dialog cannot scroll, so anything longer goes to the host's display. */
const TOOL_MAX_LENGTH = 1500;
const TOOL_MAX_LINES = 12;

export function openQuestion(state: State): HumanAction | undefined {
  return dueActions(state).find((action) => action.kind === "human_gate");
}

export function questionOf(place: Place, action: HumanAction): Question {
  const text = readFileSync(join(sessionDir(place), action.prompt.path), "utf8").trim();
  return { text, options: action.options ?? [] };
}

export function fitsQuestionTool({ text, options }: Question): boolean {
  const short = text.length <= TOOL_MAX_LENGTH && text.split("\n").length <= TOOL_MAX_LINES;
  return short && options.length >= 2 && options.length <= TOOL_MAX_OPTIONS;
}

/** The question as it is put to someone who will type the answer. */
export function typedForm({ text, options }: Question, { interruption }: HumanAction): string {
  // A step's own question ends by saying what it wants.
  if (options.length === 0 && !interruption) return text;
  const choices = options.map((option, index) => `${index + 1}. ${option}`).join(", ");
  return `${text}\n\n${options.length > 0 ? `Type one of: ${choices}` : "Type your answer."}`;
}

/** Spaces and line breaks change what a command does, so only blank lines and the ends of lines may differ. */
export function isRepeatedIn(message: string, question: string): boolean {
  const lines = (text: string) => text.replace(/\s*\n/g, "\n");
  return lines(message).includes(lines(question));
}

/** What the relay says when a question follows: a host draws nothing for a turn with no words. */
export const CUE = "…";

export function afterWords(relaysWords: string, text: string): string {
  return ["", CUE, "..."].includes(relaysWords.trim()) ? text : `${relaysWords}\n\n${text}`;
}

export function askToRepeat(text: string): string {
  return `End your turn with this for the person, word for word:\n\n${text}`;
}
