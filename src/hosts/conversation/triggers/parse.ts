import { type Form, forms, SPACES } from "./forms.ts";

export interface Trigger {
  effect: Form["effect"];
  casual: boolean;
  /** The trigger as it was typed, with its colon. */
  words: string;
  /** The rest of the message, unchanged; empty if that is only white space. */
  text: string;
}

const SPACE = `[${SPACES}]`;

/** Null for an ordinary message. Takes linear time: every pattern is anchored, and no two of its repeats adjoin. */
export function parseTrigger(message: string): Trigger | null {
  for (const { pattern, effect, casual = false, needsText } of forms(SPACE, "$")) {
    const [opening] = new RegExp(`^${SPACE}*${pattern}`, "i").exec(message) ?? [];
    if (opening === undefined) continue;
    const words = opening.trim();
    const text = textAfter(words, message.slice(opening.trimEnd().length));
    // Such a word alone may well answer the model's "which folder?".
    return needsText && text === "" && !/[:：]$/.test(words) ? null : { effect, casual, words, text };
  }
  return null;
}

/** For a guard that must know a trigger without this module. */
export function patternOf(isWanted: (form: Form) => boolean): string {
  const patterns = forms(SPACE, "$")
    .filter(isWanted)
    .map(({ pattern }) => pattern);
  return `^${SPACE}*(${patterns.join("|")})`;
}

/** Whether the message must reach no model, even if it cannot be carried out. */
export function isWithheld(trigger: Trigger | null): boolean {
  return trigger?.effect === "ask" && trigger.text !== "";
}

/** A cheap test for the one other message that concerns a conversation with no binding: a resume block. */
export function mayResume(message: string): boolean {
  return message.includes("SESSION") && message.includes("NEXT_ACTION");
}

function textAfter(words: string, rest: string): string {
  // A colon that stands apart is the trigger's, while one in "+ask ::before" is the question's.
  const body = /[:：]$/.test(words) ? rest : rest.replace(/^[ \t\u00a0\u3000]+(?:：|:(?!\S))/, "");
  const start = body.search(/\S/);
  if (start < 0) return "";
  // Text on a line of its own keeps its indentation.
  const lineBreak = body.lastIndexOf("\n", start);
  return body.slice(lineBreak < 0 ? start : lineBreak + 1);
}
