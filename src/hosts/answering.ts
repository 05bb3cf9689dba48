// What a person may type at a question, in a conversation and in a terminal alike.
import type { State } from "../engine/state.ts";
import type { HumanAction } from "../protocol/action.ts";
import type { GraphStep } from "../protocol/graph.ts";

export type Reply = { kind: "answer" } | { kind: "pause" } | { kind: "ask"; question: string };

/** The mode's step that asks. None if the question is the runtime's own. */
export function askingStep({ graph }: State, { step, interruption }: HumanAction): GraphStep | undefined {
  return interruption ? undefined : graph?.steps[step];
}

export function readReply(state: State, action: HumanAction, text: string): Reply {
  const { options } = action;
  const typed = text.trim();
  if (/^pause[.!]?$/i.test(typed) && !options?.includes("pause")) return { kind: "pause" };
  const [, colon, question = ""] = /^ask(?:\s*(:)\s*|\s+)(\S.*)$/is.exec(typed) ?? [];
  // Where any text is an answer, "ask the user first" is one too.
  const isAsk = options ? !options.includes("ask") : colon || /[?？]$/.test(question);
  const isForGuide = question && isAsk && !askingStep(state, action)?.takesQuestions;
  return isForGuide ? { kind: "ask", question } : { kind: "answer" };
}

export function howToReply(state: State, action: HumanAction): string {
  const { options } = action;
  if (askingStep(state, action)?.takesQuestions) return "";
  const others = 'To ask about this first, type "ask: YOUR QUESTION". To leave it for later, type "pause".';
  if (!options) return others;
  return `Type one of: ${options.map((option, index) => `${index + 1}. ${option}`).join(", ")}.\n${others}`;
}
