import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { emptyState, type State } from "../../engine/state.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { signature } from "../../store/files.ts";
import { type Journal, parseJournal } from "../../store/journal.ts";
import { fold } from "../../store/replay.ts";
import { readWithin } from "../read-within.ts";
import { projectFile, type Subject } from "./subject.ts";

export const JOURNAL = "journal.jsonl";
/** A commit takes milliseconds. A lock that outlasts this is a dead writer's, or came with a copy of the folder. */
const PATIENCE_MS = 3000;

/** The files that a commit replaces, as they all stood between two commits. Every other file is written once. */
export interface Moment {
  /** Null if there is none. */
  journal: Journal | null;
  state: State;
  /** By path from the project root, as `projectFile` gives them. */
  files: Map<string, Buffer | null | undefined>;
}

/** Takes no lock, since that is a write. The journal says which files to read, so it is read again with them. */
export async function captureMoment(subject: Subject): Promise<Moment> {
  let known: Omit<Moment, "files"> & { bytes: Buffer | null } = { journal: null, state: emptyState(), bytes: null };
  for (;;) {
    const { id } = known.state;
    const paths = known.journal ? replacedPaths(known.state) : [];
    const { bytes, files } = await betweenCommits(subject, () => ({
      bytes: readWithin(subject.dir, JOURNAL),
      files: new Map(paths.map((path) => [path, projectFile(subject, id, path)])),
    }));
    if (!bytes) return { journal: null, state: emptyState(), files };
    if (!known.bytes?.equals(bytes)) {
      const journal = parseJournal(bytes.toString("utf8"), JOURNAL);
      if (journal.damage || journal.torn) return { journal, state: emptyState(), files };
      known = { journal, state: fold(journal.lines), bytes };
    }
    if (replacedPaths(known.state).every((path) => files.has(path))) return { ...known, files };
  }
}

function replacedPaths({ id, views, artifacts }: State): string[] {
  return [sessionPath(id, "activity_log.jsonl"), ...Object.keys(views), ...Object.keys(artifacts)];
}

async function betweenCommits<T>({ dir }: Subject, read: () => T): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  const isLocked = (): boolean => Date.now() < deadline && existsSync(join(dir, ".lock"));
  // Past the deadline a view may be behind the journal, which is only noted. One that is ahead would look edited.
  for (; ; await sleep(10)) {
    const before = signature(join(dir, JOURNAL));
    if (isLocked()) continue;
    const value = read();
    if (!isLocked() && signature(join(dir, JOURNAL)) === before) return value;
  }
}
