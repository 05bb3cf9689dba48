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

export function openQuestion(state: State): HumanAction | undefined {
  return dueActions(state).find((action) => action.kind === "human_gate");
}

export function questionOf(place: Place, action: HumanAction): Question {
  const text = readFileSync(join(sessionDir(place), action.prompt.path), "utf8").trim();
  return { text, options: action.options ?? [] };
}

export function fitsQuestionTool({ text, options }: Question): boolean {
  return options.length >= 2 && options.length <= TOOL_MAX_OPTIONS && text.length <= TOOL_MAX_LENGTH;
}

/** The question as it is put to someone who will type the answer. */
export function typedForm({ text, options }: Question): string {
  const choices = options.map((option, index) => `${index + 1}. ${option}`).join(", ");
  return `${text}\n\n${options.length > 0 ? `Type one of: ${choices}` : "Type your answer."}`;
}
