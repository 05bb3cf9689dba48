import type { Findings } from "../../engine/audit.ts";
import type { Journal, Line } from "../../store/journal.ts";
import { lostJournal, noJournalAdvice } from "../legacy/folders.ts";
import { JOURNAL } from "./moment.ts";
import { placeAt, type Subject } from "./subject.ts";

const RESTORE = "Restore it from git or a backup.";

/** The journal's lines, as far as they are sound. */
export function checkChain({ dir }: Subject, journal: Journal | null, findings: Findings): Line[] {
  if (!journal) {
    const place = placeAt(dir);
    const advice = place && !lostJournal(place) ? noJournalAdvice(place) : RESTORE;
    findings.checked("chain", `${JOURNAL} is missing. ${advice}`);
    return [];
  }
  const { lines, damage, torn } = journal;
  for (const _ of lines) findings.checked("chain");
  if (damage) findings.checked("chain", `${JOURNAL}: ${damage}. ${RESTORE}`);
  else if (torn) findings.checked("chain", `${JOURNAL}: its last line is cut short. Run: cs-scientist repair`);
  else if (lines.length === 0) findings.checked("chain", `${JOURNAL} is empty. ${RESTORE}`);
  return lines;
}
