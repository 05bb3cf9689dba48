import { stateAfter } from "../engine/evolve.ts";
import type { State } from "../engine/state.ts";
import { refused } from "../protocol/fault.ts";
import { sessionPath } from "../protocol/paths.ts";
import { plural } from "../protocol/text.ts";
import { canRestore } from "./backup.ts";
import { readIfThere, signature } from "./files.ts";
import { missingJournal } from "./gone.ts";
import { type Head, readHead } from "./head.ts";
import { decodeLine, type Journal, type Line, parseJournal } from "./journal.ts";
import { journalFile, type Place } from "./project.ts";

export interface Replay extends Journal {
  content: Buffer;
  known: Head | null;
}

/** Reads the journal whole. Takes no lock, so it reads again if a writer got in between. */
export function readJournal(place: Place, earlier?: Line[]): Replay {
  const file = journalFile(place);
  const name = sessionPath(place.id, "journal.jsonl");
  for (;;) {
    const before = signature(file);
    const content = readIfThere(file);
    if (!content) throw refused(missingJournal(place));
    const known = readHead(place);
    if (signature(file) !== before) continue;
    const journal = parseJournal(content.toString("utf8"), name, earlier);
    // The head has the whole of a line that was cut short. The cut may have split a character.
    if (journal.torn && known?.text.startsWith(journal.torn.replace(/\uFFFD$/, ""))) {
      const line = decodeLine(known.text, journal.lines.at(-1), name);
      if (typeof line !== "string") journal.lines.push(line);
    }
    return { ...journal, content, known };
  }
}

/** Refuses a journal that is damaged, or is not the one that the runtime last wrote on this machine. */
export function trustedJournal(place: Place): Replay {
  const journal = readJournal(place);
  const { lines, damage, known } = journal;
  const name = sessionPath(place.id, "journal.jsonl");
  const repair = `cs-scientist repair --session ${place.id} --journal`;
  if (damage) {
    throw refused(`${name}: ${damage}. Restore the file, or set that line and the rest aside: ${repair} discard`);
  }
  const last = lines.at(-1);
  if (!last) throw refused(`${name} holds no whole line. Restore it from git or a backup, or start a new session.`);
  if (!known || last.hash === known.hash || (!known.appended && last.hash === known.prev)) return journal;
  const ours = lines.findIndex(({ hash }) => hash === known.hash);
  if (ours < 0) {
    throw refused(
      `${name} no longer holds the last line that cs-scientist wrote here. ` +
        (canRestore(place)
          ? `To bring the later lines back from their copy: cs-scientist repair --session ${place.id}. `
          : "") +
        `If you replaced it yourself (a git checkout, say): ${repair} keep`,
    );
  }
  throw refused(
    `${name} ends with ${plural(lines.length - ours - 1, "line")} that cs-scientist did not write here. ` +
      `If you expected that (a git pull, say): ${repair} keep. Otherwise: ${repair} discard`,
  );
}

export function fold(lines: Line[]): State {
  return stateAfter(lines.map(({ commit }) => commit));
}
