import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { SESSIONS_FOLDER, sessionPath } from "../protocol/paths.ts";

export interface Place {
  root: string;
  id: string;
}

/** The nearest folder that is a git root or holds sessions or settings; else the working folder. */
export function findRoot(cwd: string): string {
  const start = realpathSync(cwd);
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    // One run from the home folder must not make it the project of every folder below.
    if (dirname(folder) === folder || folder === homedir()) return start;
    if (existsSync(join(folder, SESSIONS_FOLDER))) return folder;
  }
}

export function sessionDir({ root, id }: Place): string {
  return join(root, SESSIONS_FOLDER, id);
}

export function journalFile(place: Place): string {
  return join(sessionDir(place), "journal.jsonl");
}

export function hasJournal(place: Place): boolean {
  return existsSync(journalFile(place));
}

/** Relative to the project root. */
export function actionPath(place: Place, actionId: string, file: string): string {
  return sessionPath(place.id, `actions/${actionId}/${file}`);
}

export function sessionIds(root: string): string[] {
  const folder = join(root, SESSIONS_FOLDER);
  if (!existsSync(folder)) return [];
  return readdirSync(folder).filter((id) => !id.startsWith(".") && hasJournal({ root, id }));
}
