import type { Message, Part } from "./api.ts";
import { NO_ARGUMENTS } from "./config.ts";

/** Stands for the person's words until opencode has expanded the template. A model reads it only if no plugin ran. */
export const REQUEST =
  "(Missing, because the cs-scientist plugin did not load. Say so, name `cs-scientist doctor`, and stop.)";

const MARK = "cs-scientist-skill";

export function skillTemplate(body: string): string {
  return body.replaceAll("$ARGUMENTS", () => REQUEST + NO_ARGUMENTS);
}

/** By its text, since a command of the person's own may have the name of a skill. */
export function isSkill(parts: Part[]): boolean {
  return parts.some(({ text }) => text?.includes(REQUEST));
}

/** Gives the model the skill with the person's words in it, and hides that from the person. */
export function fillSkill(name: string, words: string, parts: Part[]): void {
  for (const part of parts) {
    if (!part.text?.includes(REQUEST)) continue;
    const text = part.text.replaceAll(REQUEST, () => words);
    Object.assign(part, { text, synthetic: true, metadata: { [MARK]: { name } } });
  }
}

/** Read from the messages, so that it is still known after a restart. */
export function hasUsedSkill(messages: Message[]): boolean {
  return messages.some(({ parts }) => parts.some(({ metadata }) => metadata?.[MARK]));
}
