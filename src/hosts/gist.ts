import type { State } from "../engine/state.ts";
import { sessionMode } from "../loader/load.ts";
import { Fault } from "../protocol/fault.ts";
import { oneLine } from "../protocol/text.ts";
import { sceneOf } from "../runtime/world.ts";
import type { Place } from "../store/project.ts";

const LONGEST_LINE = 1200;

/** A completed session's result, in a few lines. */
export async function gistOf(place: Place, state: State): Promise<string[]> {
  if (state.status !== "completed") return [];
  const mode = await sessionMode(place, state);
  try {
    // A command's own spaces stay.
    return (mode.gist?.(sceneOf(place, state)) ?? []).map((line) =>
      line.length > LONGEST_LINE || /\p{Cc}/u.test(line) ? oneLine(line, LONGEST_LINE) : line.trim(),
    );
  } catch (error) {
    // A stored file that was damaged since must not cost the person the path and the outcome.
    if (error instanceof Fault) return [error.message];
    throw error;
  }
}
