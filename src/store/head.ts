import { readJsonIfSound, writeWhole } from "./files.ts";
import type { Line } from "./journal.ts";
import type { Place } from "./project.ts";
import { sessionStateFile } from "./user-state.ts";

/** The last line that the runtime wrote, kept where the project cannot reach it. */
export interface Head {
  hash: string;
  prev: string | null;
  text: string;
  /** False from just before the append until just after: a crash between the two leaves either journal honest. */
  appended: boolean;
}

export function readHead(place: Place): Head | null {
  return readJsonIfSound<Head>(sessionStateFile(place, "head.json"));
}

export function writeHead(place: Place, { hash, commit, text }: Line, appended: boolean): void {
  const head: Head = { hash, prev: commit.prev, text, appended };
  writeWhole(sessionStateFile(place, "head.json"), JSON.stringify(head), { locked: true });
}
