// An unfinished session's folder is untracked as a rule, so `git clean` takes it. The user's state keeps a copy.
import { appendFileSync, constants, copyFileSync, cpSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readIfThere, writeWhole } from "./files.ts";
import { readHead } from "./head.ts";
import { withLock } from "./lock.ts";
import { journalFile, type Place, sessionDir } from "./project.ts";
import { sessionStateFile } from "./user-state.ts";

const JOURNAL = "journal.jsonl";

/** Under the lock, after a commit. A copy that is missing or has fallen behind is made anew. */
export function backUpCommit(place: Place, line: string, paths: string[]): void {
  const copy = join(backupDir(place), JOURNAL);
  const size = statSync(copy, { throwIfNoEntry: false })?.size;
  if (size !== undefined && size + Buffer.byteLength(line) === statSync(journalFile(place)).size) {
    for (const path of paths) backUpFile(place, path);
    appendFileSync(copy, line);
    return;
  }
  // The journal goes last, since it says that the copy is whole.
  rmSync(copy, { force: true });
  copyAllButJournal(sessionDir(place), backupDir(place), true);
  copyFileSync(journalFile(place), copy);
}

/** For a file of the session that is written outside a commit. */
export function backUpFile(place: Place, path: string): void {
  const copy = join(backupDir(place), path);
  mkdirSync(dirname(copy), { recursive: true });
  copyFileSync(join(sessionDir(place), path), copy, constants.COPYFILE_FICLONE);
}

export function dropBackup(place: Place): void {
  rmSync(backupDir(place), { recursive: true, force: true });
}

/** Whether the journal is missing, or is an earlier state of the one that the runtime wrote last and has a copy of. */
export function canRestore(place: Place): boolean {
  const copy = readIfThere(join(backupDir(place), JOURNAL))?.toString();
  const found = readIfThere(journalFile(place))?.toString();
  if (copy === undefined || found === undefined) return copy !== undefined;
  return (
    found.endsWith("\n") && found !== copy && copy.startsWith(found) && copy.endsWith(`${readHead(place)?.text}\n`)
  );
}

/** Puts back the journal and the files that are missing, and says whether it did. */
export function restoreBackup(place: Place): boolean {
  if (!canRestore(place)) return false;
  return withLock(sessionDir(place), () => {
    if (!canRestore(place)) return false;
    copyAllButJournal(backupDir(place), sessionDir(place), false);
    writeWhole(journalFile(place), readFileSync(join(backupDir(place), JOURNAL)), { durable: true, locked: true });
    return true;
  });
}

function copyAllButJournal(from: string, to: string, force: boolean): void {
  // A worker's own result file is not masked until it is handed in.
  const left = /^(?:\.lock.*|journal\.jsonl|result\.json|.*\.tmp)$/;
  const filter = (path: string): boolean => !left.test(basename(path)) || basename(dirname(path)) === "files";
  cpSync(from, to, { recursive: true, force, filter, mode: constants.COPYFILE_FICLONE });
}

function backupDir(place: Place): string {
  return sessionStateFile(place, "backup");
}
