import { plural } from "../../protocol/text.ts";
import type { Offer } from "./checklist.ts";
import { makeOffer, takeOffer } from "./offers.ts";
import { QUESTIONS, questionText, saveAnswers, savedAnswers, writeAgentsFile } from "./questionnaire.ts";

/** Plain data, since a host keeps it on disk between two messages. The first offer is the open one. */
export interface Dialogue {
  root: string;
  offers: Offer[];
  /** Set once the person has agreed to the questionnaire. */
  answers?: string[];
}

/** `said` reports on the last reply. With no `open` question the dialogue is over. */
export interface Exchange {
  said: string[];
  open?: { dialogue: Dialogue; question: string };
  cancelled?: boolean;
}

export function beginDialogue(root: string, offers: Offer[], said: string[] = []): Exchange {
  const [offer] = offers;
  return offer ? { said, open: { dialogue: { root, offers }, question: makeOffer(root, offer) } } : { said };
}

/** Null if an offer gets neither a yes nor a no. `command` is how the person comes back after leaving. */
export function takeReply(dialogue: Dialogue, text: string, command: string): Exchange | null {
  const { root, offers, answers } = dialogue;
  const word = text.trim().toLowerCase().replace(/[.!]$/, "");
  if (word === "cancel" || word === "stop") {
    const kept = answers?.filter(Boolean).length ?? 0;
    const news = kept > 0 ? `Stopped, with ${plural(kept, "answer")} kept.` : "Stopped.";
    return { said: [`${news} To go on: ${command}`], cancelled: true };
  }
  if (answers) {
    if (word === "done") return finish(dialogue, answers);
    const answer = word === "skip" || word === "next" ? "" : text.replace(/\r\n?/g, "\n").trim();
    const given = word === "back" ? answers.slice(0, -1) : [...answers, answer];
    saveAnswers(root, given);
    return askNext(dialogue, given);
  }
  const [offer, ...later] = offers;
  if (!offer || ["n", "no", "skip"].includes(word)) return beginDialogue(root, later);
  if (word !== "y" && word !== "yes") return null;
  if (offer === "agents") return askNext(dialogue, resumable(savedAnswers(root)));
  return beginDialogue(root, later, [takeOffer(root, offer)]);
}

/** Questions that were only skipped are no progress to keep. */
function resumable(answers: string[]): string[] {
  return answers.some(Boolean) ? answers : [];
}

function askNext(dialogue: Dialogue, answers: string[]): Exchange {
  if (answers.length >= QUESTIONS.length) return finish(dialogue, answers);
  return { said: [], open: { dialogue: { ...dialogue, answers }, question: questionText(answers.length) } };
}

function finish({ root, offers }: Dialogue, answers: string[]): Exchange {
  return beginDialogue(root, offers.slice(1), [writeAgentsFile(root, answers)]);
}
