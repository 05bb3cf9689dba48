import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { seal } from "../engine/evolve.ts";
import type { View } from "../engine/mode.ts";
import { isFinished, type State } from "../engine/state.ts";
import type { Turn } from "../engine/turn.ts";
import type { Action } from "../protocol/action.ts";
import { JOURNAL_VERSION } from "../protocol/events.ts";
import { errorCode, isDiskFull } from "../protocol/fault.ts";
import { shortHash } from "../protocol/hash.ts";
import { sessionPath } from "../protocol/paths.ts";
import { rename } from "../protocol/rename.ts";
import { jsonDocument } from "../protocol/text.ts";
import { approve } from "./approvals.ts";
import { backUpCommit, dropBackup } from "./backup.ts";
import { writeCheckpoint } from "./checkpoint.ts";
import { appendWhole, writeAllSynced, writeWhole } from "./files.ts";
import { readHead, writeHead } from "./head.ts";
import { encodeLine, type Line } from "./journal.ts";
import { withLock } from "./lock.ts";
import { makeWayFor, markPaid, owe, writeOutputs } from "./owed.ts";
import { journalFile, type Place, sessionDir } from "./project.ts";
import { sessionStateFile } from "./user-state.ts";
import { logPath, logText, refreshLog } from "./views.ts";

export interface Pending {
  turn: Turn;
  /** The hash of the journal's last line. */
  head: string | null;
  views: View[];
  outdated: Set<string>;
}

/**
 * Makes a turn permanent: the files that it names, then its journal line, then the project's files and the views.
 * Runs under the lock. If it throws, the journal is as it was.
 */
export function commit(place: Place, { turn, head, views, outdated }: Pending): State {
  const hashes = views.map(({ path, text }) => [path, shortHash(text)] as const);
  const changed = Object.fromEntries(hashes.filter(([path, hash]) => turn.state.views[path] !== hash));
  const due = views.filter(({ path }) => path in changed || outdated.has(path));
  if (turn.events.length === 0 && Object.keys(changed).length === 0) {
    writeViews(place, due);
    close(place, turn.state, head, refreshLog(place, [], outdated));
    return turn.state;
  }

  const line = head ? append(place, turn, head, changed) : create(place, turn, changed, views);
  const state = seal(turn.state, line.commit);
  const catchUp = (): void => {
    writeHead(place, line, true);
    writeOutputs(place, turn.outputs);
    writeViews(place, head ? due : due.filter(({ path }) => !isInside(place, path)));
    // People delete finished sessions on purpose, and no copy should outlive that.
    if (isFinished(state)) dropBackup(place);
    else backUpCommit(place, `${line.text}\n`, [...turn.files.keys(), ...opened(turn).map(actionFile)]);
    close(place, state, line.hash, refreshLog(place, head ? turn.events : [], outdated));
  };
  try {
    if (head) catchUp();
    // Another command may have found the new session first, and has then done this.
    else withLock(sessionDir(place), () => readHead(place)?.hash === line.hash && catchUp());
  } catch (error) {
    // With its state left behind, a start that failed would count as a session that was removed.
    if (!head && !isDiskFull(error))
      for (const folder of [sessionDir(place), sessionStateFile(place, "")]) rmSync(folder, { recursive: true });
    if (!errorCode(error) || (!head && !isDiskFull(error))) throw error;
    // The turn counts, so its command must not be told that it failed. This line is shown and not journalled.
    const remedy = isDiskFull(error) ? "The disk is full. Free some space" : "Mend that";
    turn.announce(
      `This is recorded, but some files that follow from it are not written: ${(error as Error).message}. ` +
        `${remedy}, then run: cs-scientist next`,
    );
  }
  return state;
}

function append(place: Place, turn: Turn, head: string, changed: Record<string, string>): Line {
  const line = prepare(place, place, turn, head, changed);
  appendWhole(journalFile(place), `${line.text}\n`);
  return line;
}

/** A session's folder appears whole or not at all. The project's lock is held, so one name will do for the draft. */
function create(place: Place, turn: Turn, changed: Record<string, string>, views: View[]): Line {
  const draft = { root: place.root, id: ".starting" };
  const clear = (): void => rmSync(sessionDir(draft), { recursive: true, force: true });
  clear();
  try {
    const line = prepare(place, draft, turn, null, changed);
    for (const { path, text } of [...views, { path: logPath(place), text: logText(turn.events) }]) {
      if (isInside(place, path)) writeWhole(join(sessionDir(draft), path.slice(folderOf(place).length)), text);
    }
    writeWhole(journalFile(draft), `${line.text}\n`, { durable: true });
    rename(sessionDir(draft), sessionDir(place));
    return line;
  } catch (error) {
    clear();
    throw error;
  }
}

/** Writes, in the folder of `into`, all that must be there before the line is, and returns the line. */
function prepare(place: Place, into: Place, turn: Turn, prev: string | null, views: Record<string, string>): Line {
  for (const notice of makeWayFor(place, turn.outputs, into)) turn.announce(notice);
  writeAllSynced([...turn.files].map(([path, content]) => [join(sessionDir(into), path), content]));
  for (const action of opened(turn))
    writeWhole(join(sessionDir(into), actionFile(action)), jsonDocument(action), { locked: true });
  approve(place.root, turn.approvals);
  const { events, at, state } = turn;
  const line = encodeLine({ v: JOURNAL_VERSION, seq: state.seq + 1, at, prev, events, views });
  // The first line owes the files that claim the session's name. After the last, a missing view counts as moved away.
  if (turn.outputs.length > 0 || !prev || isFinished(state)) owe(place, line.hash, turn.outputs);
  writeHead(place, line, false);
  return line;
}

function opened({ events }: Turn): Action[] {
  return events.flatMap((event) => (event.type === "action_opened" ? [event.action] : []));
}

function actionFile({ id }: Action): string {
  return `actions/${id}/action.json`;
}

function writeViews({ root }: Place, views: View[]): void {
  for (const { path, text } of views) writeWhole(resolve(root, path), text, { locked: true });
}

/** The checkpoint comes last, since it tells the next command that nothing is left to mend. */
function close(place: Place, state: State, head: string | null, log: string): void {
  markPaid(place);
  writeCheckpoint(place, { state, head, log });
}

function isInside(place: Place, path: string): boolean {
  return path.startsWith(folderOf(place));
}

function folderOf({ id }: Place): string {
  return sessionPath(id, "");
}
