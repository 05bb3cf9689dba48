// The offers to add what a project lacks, as a dialogue that a terminal or a host can hold.
import { existsSync } from "node:fs";
import { render } from "../../loader/render.ts";
import { errorCode } from "../../protocol/fault.ts";
import { plural } from "../../protocol/text.ts";
import { writeWhole } from "../../store/files.ts";
import { projectStateFile } from "../../store/user-state.ts";
import type { Health, Offer } from "./checklist.ts";
import { ADR_FOLDER, storedDecisions, writeRecords } from "./decisions.ts";
import { addRule, ignoreRule } from "./ignore-sessions.ts";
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

/** Those that this user was never asked about in this project. */
export function newOffers({ root, offers }: Health): Offer[] {
  return offers.filter((offer) => !existsSync(markOf(root, offer)));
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
  if (offer === "agents") return askNext(dialogue, savedAnswers(root));
  return beginDialogue(root, later, [takeOffer(root, offer)]);
}

function askNext(dialogue: Dialogue, answers: string[]): Exchange {
  if (answers.length >= QUESTIONS.length) return finish(dialogue, answers);
  return { said: [], open: { dialogue: { ...dialogue, answers }, question: questionText(answers.length) } };
}

function finish({ root, offers }: Dialogue, answers: string[]): Exchange {
  return beginDialogue(root, offers.slice(1), [writeAgentsFile(root, answers)]);
}

/** The question that asks for consent. From here on the offer counts as made. */
function makeOffer(root: string, offer: Offer): string {
  writeWhole(markOf(root, offer), "");
  const details = {
    ignore: () => ignoreRule(root),
    agents: () => ({ kept: countOf(savedAnswers(root).filter(Boolean), "answer") }),
    adr: () => ({ decisions: countOf(storedDecisions(root), "design decision") }),
  };
  return render("health/offer", { [offer]: true, ...details[offer]() }).trimEnd();
}

/** Returns what to tell the person. A file that cannot be written holds up nothing. */
function takeOffer(root: string, offer: "ignore" | "adr"): string {
  try {
    if (offer === "adr") return `Wrote ${plural(writeRecords(root), "record")} in ${ADR_FOLDER}.`;
    const rule = ignoreRule(root);
    if (!rule) return "git cannot read .gitignore any more, so nothing was added.";
    addRule(root, rule);
    return `${rule.file} now has ${rule.rule}`;
  } catch (error) {
    if (!errorCode(error)) throw error;
    return `That could not be written (${(error as Error).message}). Mend the cause and run the check again.`;
  }
}

function countOf(things: unknown[], noun: string): string {
  return things.length > 0 ? plural(things.length, noun) : "";
}

function markOf(root: string, offer: Offer): string {
  return projectStateFile(root, `health/offered-${offer}`);
}
