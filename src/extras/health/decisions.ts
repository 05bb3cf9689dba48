import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plainWords, readKnowledgeFile } from "../../evidence/knowledge/entries.ts";
import { render } from "../../loader/render.ts";
import { SESSIONS_FOLDER, sessionPath } from "../../protocol/paths.ts";
import { namesIn, textOf } from "./files.ts";

export interface StoredDecision {
  session: string;
  text: string;
}

export const ADR_FOLDER = "docs/adr/";
export const ADR_FOLDERS = [ADR_FOLDER, "doc/adr/", "docs/adrs/", "docs/decisions/", "adr/"];
const FIELD = / \| (Reason|Discarded|Trade-off): /;

/** Oldest session first. Read from the views, which folders with no journal have too. */
export function storedDecisions(root: string): StoredDecision[] {
  return namesIn(join(root, SESSIONS_FOLDER))
    .sort((a, b) => a.slice(-8).localeCompare(b.slice(-8)))
    .flatMap((session) =>
      readKnowledgeFile(textOf(join(root, sessionPath(session, "knowledge_base.md"))))
        .filter(({ tag, text }) => tag === "DECISION" && text !== "")
        .map(({ text }) => ({ session, text })),
    );
}

/** Returns how many were written. */
export function writeRecords(root: string): number {
  const decisions = storedDecisions(root);
  for (const [at, { session, text }] of decisions.entries()) {
    const [choice = "", ...rest] = text.split(FIELD);
    const fields = rest.flatMap((title, index) => (index % 2 === 0 ? [{ title, text: rest[index + 1] }] : []));
    const words = plainWords(choice).match(/[a-z\d]{1,20}/g) ?? ["decision"];
    const name = [String(at + 1).padStart(4, "0"), ...words.slice(0, 6)].join("-");
    const record = render("health/decision", { choice, session, fields: fields.filter(({ text }) => text?.trim()) });
    mkdirSync(join(root, ADR_FOLDER), { recursive: true });
    writeFileSync(join(root, ADR_FOLDER, `${name}.md`), record, { flag: "wx" });
  }
  return decisions.length;
}
