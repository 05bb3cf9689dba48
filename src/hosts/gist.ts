import type { State } from "../engine/state.ts";
import type { Scene } from "../engine/turn.ts";
import { sessionMode } from "../loader/load.ts";
import { Fault } from "../protocol/fault.ts";
import { oneLine } from "../protocol/text.ts";
import { sceneOf } from "../runtime/world.ts";
import type { Place } from "../store/project.ts";

const LONGEST_LINE = 1200;
const MOST_LINES = 12;

/** A completed session's result, in a few lines. */
export async function gistOf(place: Place, state: State): Promise<string[]> {
  if (state.status !== "completed") return [];
  const scene = sceneOf(place, state, await sessionMode(place, state));
  try {
    // A command's own spaces stay.
    return (scene.value(scene.mode.definition.gist) ?? startOfResult(scene)).map((line) =>
      line.length > LONGEST_LINE || /\p{Cc}/u.test(line) ? oneLine(line, LONGEST_LINE) : line.trim(),
    );
  } catch (error) {
    // A stored file that was damaged since must not cost the person the path and the outcome.
    if (error instanceof Fault) return [error.message];
    throw error;
  }
}

function startOfResult(scene: Scene): string[] {
  const copy = scene.state.artifacts[scene.state.resultPath ?? ""]?.copy;
  const lines = (copy && scene.read(copy).match(/^.*\S.*$/gm)) || [];
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "…"] : lines;
}
