import { existsSync } from "node:fs";
import { render } from "../../loader/render.ts";
import { errorCode } from "../../protocol/fault.ts";
import { plural } from "../../protocol/text.ts";
import { writeWhole } from "../../store/files.ts";
import { projectStateFile } from "../../store/user-state.ts";
import type { Health, Offer } from "./checklist.ts";
import { ADR_FOLDER, storedDecisions, writeRecords } from "./decisions.ts";
import { addRule, ignoreRule } from "./ignore-sessions.ts";
import { savedAnswers } from "./questionnaire.ts";

/** Those that this user was never asked about in this project. */
export function newOffers({ root, offers }: Health): Offer[] {
  return offers.filter((offer) => !existsSync(markOf(root, offer)));
}

/** The question that asks for consent. From here on the offer counts as made. */
export function makeOffer(root: string, offer: Offer): string {
  writeWhole(markOf(root, offer), "");
  const details = {
    ignore: () => ignoreRule(root),
    agents: () => ({ kept: countOf(savedAnswers(root).filter(Boolean), "answer") }),
    adr: () => ({ decisions: countOf(storedDecisions(root), "design decision") }),
  };
  return render("health/offer", { [offer]: true, ...details[offer]() }).trimEnd();
}

/** Returns what to tell the person. A file that cannot be written holds up nothing. */
export function takeOffer(root: string, offer: "ignore" | "adr"): string {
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
