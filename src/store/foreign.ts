import { readJsonIfSound, writeWhole } from "./files.ts";
import type { Place } from "./project.ts";
import { sessionStateFile } from "./user-state.ts";

/** Marks a session with journal lines that were not written here, as after a clone or a pull. */
export interface Foreign {
  /** Whether its flags and open actions have been gone through since the last such line. */
  adopted: boolean;
}

export function readForeign(place: Place): Foreign | null {
  return readJsonIfSound<Foreign>(sessionStateFile(place, "foreign.json"));
}

export function markForeign(place: Place, mark: Foreign): void {
  writeWhole(sessionStateFile(place, "foreign.json"), JSON.stringify(mark), { durable: true, locked: true });
}
