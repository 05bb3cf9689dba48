// All that choosing a session needs to know about folders with no journal.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { OWN_GATE } from "../../migrations/plugin-folders.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { shellWord } from "../protocol/text.ts";
import { missingJournal } from "../store/gone.ts";
import { readHead } from "../store/head.ts";
import { hasJournal, type Place, sessionDir, sessionIds } from "../store/project.ts";

export const ORIGINALS = ["session_state.json", "goals.md", "activity_log.jsonl", "knowledge_base.md"] as const;

/** What this runtime writes and cs-scientist-plugin never does. */
const OWN_MARKS: [file: string, mark: RegExp][] = [
  ["actions/a1/action.json", /"visit"/],
  ["session_state.json", OWN_GATE],
  ["activity_log.jsonl", /"session_init","summary":"Started a [\w-]+ session\."/],
  ["knowledge_base.md", /^# Knowledge Base\s+Session: \S+\s*(?:$|## [^\n]+\n.* <!-- id: )/],
];

export function foldersWithNoJournal(root: string): string[] {
  const folder = join(root, SESSIONS_FOLDER);
  if (!existsSync(folder)) return [];
  return readdirSync(folder).filter(
    (id) =>
      !id.startsWith(".") && !hasJournal({ root, id }) && ORIGINALS.some((name) => existsSync(join(folder, id, name))),
  );
}

/** Null unless the folder is a session of this runtime, which must not start again with its record forgotten. */
export function lostJournal(place: Place): string | null {
  const holds = (file: string, mark: RegExp): boolean =>
    existsSync(file) && statSync(file).isFile() && mark.test(readFileSync(file, "utf8"));
  if (!readHead(place) && !OWN_MARKS.some(([file, mark]) => holds(join(sessionDir(place), file), mark))) return null;
  return missingJournal(place);
}

/** Where, in the session that continues it, a folder's originals are copied. */
export function copiesPath(folder: string): string {
  return `inherited/${folder}`;
}

export function continuationOf({ root, id: folder }: Place): Place | null {
  const places = sessionIds(root).map((id) => ({ root, id }));
  return places.find((place) => existsSync(join(sessionDir(place), copiesPath(folder)))) ?? null;
}

/** For a command that needs a journal. */
export function noJournalAdvice(place: Place): string {
  const successor = continuationOf(place);
  const remedy = successor
    ? `It is continued as ${successor.id}. Use: --session ${successor.id}`
    : `"status" shows it. To continue it as a new session: ${resumeLine(place)}`;
  return lostJournal(place) ?? `${place.id} has no journal, so nothing in it has been checked. ${remedy}`;
}

/** A model named the folder, so the name may need quoting. */
export function resumeLine({ id }: Place): string {
  return `cs-scientist resume --session ${/^[\p{L}\p{N}_.-]+$/u.test(id) ? id : shellWord(id)}`;
}
