import { refused } from "../protocol/fault.ts";
import { type Checkpoint, readCheckpoint } from "./checkpoint.ts";
import { writeWhole } from "./files.ts";
import { markForeign } from "./foreign.ts";
import { writeHead } from "./head.ts";
import type { Line } from "./journal.ts";
import { payOwed } from "./owed.ts";
import { journalFile, type Place } from "./project.ts";
import { fold, type Replay, readJournal, trustedJournal } from "./replay.ts";
import { setAside } from "./set-aside.ts";

// Everything here runs under the lock.

export interface Loaded extends Checkpoint {
  /** What had to be mended. */
  notices: string[];
}

/** Loads a session for writing, mending a last line that a crash cut short or left owing files. */
export function loadForWriting(place: Place): Loaded {
  const checkpoint = readCheckpoint(place);
  if (checkpoint) return { ...checkpoint, notices: [] };
  const journal = trustedJournal(place);
  if (!journal.known) markForeign(place, { adopted: false });
  const kept = journal.tidy ? null : rewrite(place, journal, journal.lines);
  const notices = journal.torn
    ? [`The journal's last line was cut short and is mended; the file as found is ${kept}.`]
    : [];
  const last = journal.lines.at(-1);
  if (last) {
    writeHead(place, last, true);
    notices.push(...payOwed(place, last.hash));
  }
  return { state: fold(journal.lines), head: last?.hash ?? null, log: null, notices };
}

/** Carries out the person's decision about lines that are damaged, or that the runtime did not write. */
export function settleJournal(place: Place, decision: "keep" | "discard"): string {
  const journal = readJournal(place);
  if (decision === "keep" && journal.damage) {
    throw refused(`The journal cannot be kept: ${journal.damage}. Restore the file, or use: --journal discard`);
  }
  const ours = journal.lines.findIndex(({ hash }) => hash === journal.known?.hash);
  const lines = decision === "discard" && ours >= 0 ? journal.lines.slice(0, ours + 1) : journal.lines;
  const last = lines.at(-1);
  if (!last)
    throw refused("The journal has no sound first line. Restore it from git or a backup, or start a new session.");
  // Going back to one of the runtime's own lines takes in nothing new.
  if (last.hash !== journal.known?.hash) markForeign(place, { adopted: false });
  const cut = !journal.tidy || lines.length < journal.lines.length;
  const kept = cut && rewrite(place, journal, lines);
  writeHead(place, last, true);
  return kept
    ? `The journal now ends at line ${lines.length}; the file as found is ${kept}.`
    : "The journal is kept as it is.";
}

function rewrite(place: Place, journal: Replay, lines: Line[]): string {
  const kept = setAside(place, "journal.jsonl", journal.content);
  writeWhole(journalFile(place), lines.map(({ text }) => `${text}\n`).join(""), { durable: true, locked: true });
  return kept;
}
