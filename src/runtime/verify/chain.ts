import type { Findings } from "../../engine/audit.ts";
import { type Line, parseJournal } from "../../store/journal.ts";
import { readWithin, type Subject } from "./subject.ts";

const JOURNAL = "journal.jsonl";
const RESTORE = "Restore it from git or a backup.";

/** The journal's lines, as far as they are sound. */
export function checkChain({ dir }: Subject, findings: Findings): Line[] {
  const content = readWithin(dir, JOURNAL);
  const { lines, damage, torn } = parseJournal(content?.toString("utf8") ?? "", JOURNAL);
  for (const _ of lines) findings.checked("chain");
  if (damage) findings.checked("chain", `${JOURNAL}: ${damage}. ${RESTORE}`);
  else if (torn) findings.checked("chain", `${JOURNAL}: its last line is cut short. Run: cs-scientist repair`);
  else if (lines.length === 0) findings.checked("chain", `${JOURNAL} is ${content ? "empty" : "missing"}. ${RESTORE}`);
  return lines;
}
