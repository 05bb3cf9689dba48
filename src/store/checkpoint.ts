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

/** A command looks at the state four or five times, and parses it once. */
let last: { key: string; saved: Saved } | undefined;

// A release whose state has other fields ignores the checkpoint.
function shape(): string {
  const state = emptyState();
  return [state, state.settings, state.settings.limits].flatMap(Object.keys).join();
}

export function readCheckpoint(place: Place): Checkpoint | null {
  const file = sessionStateFile(place, "checkpoint.json");
  const key = `${signature(file)} ${file}`;
  const isCurrent = (saved: Saved): boolean => saved.journal === signature(journalFile(place));
  if (last?.key === key && isCurrent(last.saved)) return last.saved;
  const saved = readJsonIfSound<Saved>(file);
  if (saved?.shape !== shape() || !isCurrent(saved)) return null;
  last = { key, saved };
  return saved;
}

export function writeCheckpoint(place: Place, { state, head, log }: Checkpoint): void {
  const saved: Saved = { shape: shape(), journal: signature(journalFile(place)), head, log, state };
  last = undefined;
  writeWhole(sessionStateFile(place, "checkpoint.json"), JSON.stringify(saved));
}
