import { join, resolve } from "node:path";
import { seal } from "../engine/evolve.ts";
import type { View } from "../engine/mode.ts";
import type { State } from "../engine/state.ts";
import type { Turn } from "../engine/turn.ts";
import { JOURNAL_VERSION } from "../protocol/events.ts";
import { hashOf, shortHash } from "../protocol/hash.ts";
import { sessionPath } from "../protocol/paths.ts";
import { jsonDocument } from "../protocol/text.ts";
import { approve } from "./approvals.ts";
import { writeCheckpoint } from "./checkpoint.ts";
import { readIfThere, writeAllSynced, writeSynced, writeWhole } from "./files.ts";
import { writeHead } from "./head.ts";
import { encodeLine } from "./journal.ts";
import { journalFile, type Place, sessionDir } from "./project.ts";
import { setAside } from "./set-aside.ts";
import { refreshLog } from "./views.ts";

export interface Pending {
  turn: Turn;
  /** The hash of the journal's last line. */
  head: string | null;
  views: View[];
  outdated: Set<string>;
}

/** Makes a turn permanent: the files that it names, then its journal line, then the views. Runs under the lock. */
export function commit(place: Place, { turn, head, views, outdated }: Pending): State {
  const hashes = views.map(({ path, text }) => [path, shortHash(text)] as const);
  const changed = Object.fromEntries(hashes.filter(([path, hash]) => turn.state.views[path] !== hash));
  const writeViews = (): void => {
    for (const { path, text } of views) {
      if (path in changed || outdated.has(path)) writeWhole(resolve(place.root, path), text);
    }
  };

  let state = turn.state;
  let last = head;
  if (turn.events.length > 0 || Object.keys(changed).length > 0) {
    writeFiles(place, turn);
    approve(place.root, turn.approvals);
    const { events, at } = turn;
    const line = encodeLine({ v: JOURNAL_VERSION, seq: state.seq + 1, at, prev: head, events, views: changed });
    writeHead(place, line, false);
    if (head) {
      writeSynced(journalFile(place), `${line.text}\n`, "a");
    } else {
      // A session exists once its journal does, and must never be seen without its views or half a first line.
      writeViews();
      writeWhole(journalFile(place), `${line.text}\n`, { durable: true });
    }
    writeHead(place, line, true);
    state = seal(state, line.commit);
    last = line.hash;
  }
  writeViews();
  writeCheckpoint(place, { state, head: last, log: refreshLog(place, turn.events, outdated) });
  return state;
}

function writeFiles(place: Place, turn: Turn): void {
  for (const { path, content, replaces } of turn.outputs) {
    const file = resolve(place.root, path);
    const found = readIfThere(file);
    if (found && ![replaces, hashOf(content)].includes(hashOf(found))) {
      turn.announce(`${path} was replaced; what it held is in ${setAside(place, path, found)}.`);
    }
    writeWhole(file, content, { durable: true });
  }
  writeAllSynced([...turn.files].map(([path, content]) => [join(sessionDir(place), path), content]));
  for (const event of turn.events) {
    if (event.type !== "action_opened") continue;
    const path = sessionPath(place.id, `actions/${event.action.id}/action.json`);
    writeWhole(join(place.root, path), jsonDocument(event.action));
  }
}
