import type { State } from "../engine/state.ts";
import { readCheckpoint } from "./checkpoint.ts";
import type { Place } from "./project.ts";
import { fold, trustedJournal } from "./replay.ts";

/** A session's state, with no lock and no write. */
export function peek(place: Place): State {
  return readCheckpoint(place)?.state ?? fold(trustedJournal(place).lines);
}
