// Makes a session long by giving it a past: a finished demo's own events, over and over under new ids.
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hashOf } from "../src/protocol/hash.ts";
import { repair } from "../src/runtime/index.ts";
import { writeHead } from "../src/store/head.ts";
import { encodeLine } from "../src/store/journal.ts";
import { peek } from "../src/store/load.ts";
import { journalFile, sessionDir } from "../src/store/project.ts";
import { readJournal } from "../src/store/replay.ts";

/** Those that add to the record and leave the session where it stands. */
const WORK = /^(?:action_(?:opened|claimed|withdrawn)|instance_assigned|(?:result|answer)_accepted|facts_recorded)$/;
const LAPS_WITH_KNOWLEDGE = 9;

/** Repeats all of `demo` in the journal at `place` until that has at least `lines` lines. */
export async function grow(place, demo, lines) {
  const commits = demo.lines(demo.file("journal.jsonl"));
  let last = readJournal(place).lines.at(-1);
  let actions = peek(place).actionCount;
  const texts = [];
  while (last.commit.seq < lines) {
    const lap = Math.floor(last.commit.seq / commits.length);
    for (const commit of commits) {
      const events = commit.events.flatMap((event) => {
        if (event.type === "knowledge_added")
          return lap < LAPS_WITH_KNOWLEDGE ? superseded(place, demo, event, lap) : [];
        if (event.type === "logged") return event;
        return WORK.test(event.type) ? renamed(event, actions) : [];
      });
      last = encodeLine({ ...last.commit, seq: last.commit.seq + 1, prev: last.hash, events, views: {} });
      texts.push(`${last.text}\n`);
    }
    actions += demo.state().actionCount;
  }
  appendFileSync(journalFile(place), texts.join(""));
  writeHead(place, last, true);
  await repair(place);
}

function renamed(event, earlier) {
  const id = (old) => `a${Number(old.slice(1)) + earlier}`;
  if (event.type !== "action_opened")
    return { ...event, id: id(event.id), ...(event.instance && { instance: `${event.instance}-after-${earlier}` }) };
  const { branch: _, ...action } = event.action;
  return { ...event, action: { ...action, id: id(action.id), step: `earlier.${action.step}` } };
}

/** As `redo` leaves the entries of work that was done again. */
function superseded(place, demo, event, lap) {
  const entries = JSON.parse(demo.read(demo.file(event.entries.path)));
  const text = JSON.stringify(
    entries.map((entry) => ({ ...entry, id: `B${lap}-${entry.id}`, section: "Superseded", tag: "SUPERSEDED" })),
  );
  const path = `earlier-${hashOf(text).slice(0, 8)}.json`;
  writeFileSync(join(sessionDir(place), path), text);
  return { ...event, entries: { path, hash: hashOf(text) } };
}
