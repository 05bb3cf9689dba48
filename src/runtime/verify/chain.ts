import { goneSession, missingJournal } from "../../store/gone.ts";
import type { Journal, Line } from "../../store/journal.ts";
import { lostJournal, noJournalAdvice } from "../no-journal.ts";
import { JOURNAL } from "./moment.ts";
import { fail, type Report } from "./report.ts";
import { placeAt, type Subject } from "./subject.ts";

const RESTORE = "Restore it from git or a backup.";

/** The journal's lines, as far as they are sound. */
export function checkChain({ dir }: Subject, journal: Journal | null, report: Report): Line[] {
  report.checked.chain = 0;
  if (!journal) {
    const place = placeAt(dir);
    const advice = place && !lostJournal(place) ? noJournalAdvice(place) : RESTORE;
    fail(report, "chain", place && goneSession(place) ? missingJournal(place) : `${JOURNAL} is missing. ${advice}`);
    return [];
  }
  const { lines, damage, torn } = journal;
  report.checked.chain = lines.length + Number(Boolean(damage || torn));
  if (damage) fail(report, "chain", `${JOURNAL}: ${damage}. ${RESTORE}`);
  else if (torn) fail(report, "chain", `${JOURNAL}: its last line is cut short. Run: cs-scientist repair`);
  else if (lines.length === 0) fail(report, "chain", `${JOURNAL} is empty. ${RESTORE}`);
  return lines;
}
