import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { SESSIONS_FOLDER, sessionPath } from "../protocol/paths.ts";

export interface Place {
  root: string;
  id: string;
}

/** The git root; with none, the nearest folder that holds sessions or settings; else the working folder. */
export function findRoot(cwd: string): string {
  const start = realpathSync(cwd);
  const chain = [start];
  for (let folder = start; dirname(folder) !== folder; folder = dirname(folder)) chain.push(dirname(folder));
  const holding = (name: string): string | undefined => chain.find((folder) => existsSync(join(folder, name)));
  return holding(".git") ?? holding(SESSIONS_FOLDER) ?? start;
}

export function sessionDir({ root, id }: Place): string {
  return join(root, SESSIONS_FOLDER, id);
}

export function journalFile(place: Place): string {
  return join(sessionDir(place), "journal.jsonl");
}

/** Relative to the project root. */
export function actionPath(place: Place, actionId: string, file: string): string {
  return sessionPath(place.id, `actions/${actionId}/${file}`);
}

export function sessionIds(root: string): string[] {
  const folder = join(root, SESSIONS_FOLDER);
  if (!existsSync(folder)) return [];
  return readdirSync(folder).filter((id) => !id.startsWith(".") && existsSync(journalFile({ root, id })));
}
