// What must hold after any race, judged against the journal.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { sessionState } from "../../src/engine/report.ts";
import { emptyState } from "../../src/engine/state.ts";
import { parseJournal } from "../../src/store/journal.ts";
import { journalFile } from "../../src/store/project.ts";
import { applyCommit } from "../../test/support/apply-commit.js";
import { alone } from "./processes.js";

export const READERS = ["status", "verify", "list", "next"];

export function reading(command, { id }) {
  return { args: [command, "--json", ...(command === "list" ? [] : ["--session", id])] };
}

export function succeeded({ args, code, stdout, stderr }) {
  assert.equal(code, 0, `${args.join(" ")} exited ${code}: ${stderr || stdout}`);
}

/** Each line of the journal, with the state after it. */
export function history(place) {
  const { lines, tidy, damage } = parseJournal(readFileSync(journalFile(place), "utf8"), place.id);
  assert.ok(tidy, `The journal is not whole: ${damage}`);
  let state = emptyState();
  return lines.map(({ commit, hash }) => {
    state = applyCommit(state, commit);
    return { hash, state, events: commit.events };
  });
}

/** The ids of the actions that took a result, an answer or facts. None may be there twice. */
export function acceptedOnce(place) {
  const ids = history(place)
    .flatMap(({ events }) => events)
    .filter(({ type }) => ["result_accepted", "answer_accepted", "facts_recorded"].includes(type))
    .map(({ id }) => id);
  assert.deepEqual(ids, [...new Set(ids)], "An action was accepted twice");
  return ids;
}

/** A reader must succeed, and must show exactly what some line of the journal left. */
export function sawWholeState(read, place) {
  succeeded(read);
  const seen = read.json();
  const fits = {
    status: ({ state }) => isDeepStrictEqual([seen.state, seen.recent], [sessionState(state), state.recent]),
    next: ({ state }) =>
      isDeepStrictEqual([seen.context.state, seen.context.recent], [sessionState(state), state.recent]) &&
      seen.actions.every(({ id }) => state.actions.some((action) => action.id === id)),
    list: ({ state }) =>
      seen.sessions.some((row) =>
        isDeepStrictEqual(
          [row.id, row.phase, row.status, row.updated],
          [place.id, state.phase, state.status, state.updatedAt],
        ),
      ),
    verify: ({ hash }) => seen.sessions[0].head === hash,
  }[read.args[0]];
  assert.ok(history(place).some(fits), `${read.args[0]} showed a state that no commit left: ${read.stdout}`);
}

/** The text of each note that the journal has left for a worker, hints among them. */
export function notesOf({ place, read, file }) {
  const events = history(place).flatMap((line) => line.events);
  return events.filter(({ type }) => type === "note_added").map(({ note }) => read(file(note.text.path)));
}

export async function verified(project, ...flags) {
  const run = await alone(project, "verify", "--json", ...flags);
  succeeded(run);
  return run.json().sessions;
}
