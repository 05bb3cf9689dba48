import { emptyState, type State } from "../engine/state.ts";
import { readJsonIfSound, signature, writeWhole } from "./files.ts";
import { journalFile, type Place } from "./project.ts";
import { sessionStateFile } from "./user-state.ts";

/** Spares reading the journal whole. It can be deleted at any time. */
export interface Checkpoint {
  state: State;
  /** The hash of the journal's last line. */
  head: string | null;
  /** The activity log's signature when it was last known to be right. */
  log: string | null;
}

interface Saved extends Checkpoint {
  shape: string;
  journal: string;
}

// A release whose state has other fields ignores the checkpoint.
function shape(): string {
  const state = emptyState();
  return [state, state.settings, state.settings.limits].flatMap(Object.keys).join();
}

export function readCheckpoint(place: Place): Checkpoint | null {
  const saved = readJsonIfSound<Saved>(sessionStateFile(place, "checkpoint.json"));
  return saved?.shape === shape() && saved.journal === signature(journalFile(place)) ? saved : null;
}

export function writeCheckpoint(place: Place, { state, head, log }: Checkpoint): void {
  const saved: Saved = { shape: shape(), journal: signature(journalFile(place)), head, log, state };
  writeWhole(sessionStateFile(place, "checkpoint.json"), JSON.stringify(saved));
}
