// What a person may type at a question, in a conversation and in a terminal alike.
import type { HumanAction } from "../protocol/action.ts";

export type Reply = { kind: "answer" } | { kind: "pause" } | { kind: "ask"; question: string };

/** A lesson's own invitations to ask. The tutor answers those, with the sources at hand. */
const TUTORED = ["UNIT", "CLOSING"];

export function readReply({ options, gateId }: HumanAction, text: string): Reply {
  const typed = text.trim();
  if (/^pause[.!]?$/i.test(typed) && !options?.includes("pause")) return { kind: "pause" };
  const [, colon, question = ""] = /^ask(?:\s*(:)\s*|\s+)(\S.*)$/is.exec(typed) ?? [];
  // Where any text is an answer, "ask the user first" is one too.
  const isAsk = options ? !options.includes("ask") : colon || /[?？]$/.test(question);
  return question && isAsk && !TUTORED.includes(gateId) ? { kind: "ask", question } : { kind: "answer" };
}

export function howToReply({ options, gateId }: HumanAction): string {
  if (TUTORED.includes(gateId)) return "";
  const others = 'To ask about this first, type "ask: YOUR QUESTION". To leave it for later, type "pause".';
  if (!options) return others;
  return `Type one of: ${options.map((option, index) => `${index + 1}. ${option}`).join(", ")}.\n${others}`;
}
