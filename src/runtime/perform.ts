import { rmSync } from "node:fs";
import { dirname } from "node:path";
import type { ObserveStep } from "../engine/mode.ts";
import {
  dueObservation,
  giveUpObservation,
  observeStepOf,
  recordFacts,
  startObservation,
} from "../engine/observation.ts";
import { READING_SOURCES } from "../engine/sources.ts";
import type { State } from "../engine/state.ts";
import type { Scene, Turn } from "../engine/turn.ts";
import { howToMend, type LoadedMode, ModeFault } from "../loader/guard.ts";
import type { Workbench } from "../mode/context.ts";
import type { RuntimeAction } from "../protocol/action.ts";
import { Fault, isDiskFull } from "../protocol/fault.ts";
import { isJob } from "../protocol/paths.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { sessionStateFile } from "../store/user-state.ts";
import { observeApart } from "./observer.ts";
import { maskerFor, noteSecretFiles } from "./secrets.ts";
import { readSources } from "./sources.ts";
import { type Outcome, transact } from "./transact.ts";
import { workbench } from "./workbench.ts";
import { sceneOf } from "./world.ts";

const WATCH_MS = 300;

export interface Performance {
  signal?: AbortSignal;
  onProgress?(text: string): void;
  /** Called under the lock with the lines for the person, for a caller who cannot show them. */
  onNotices?(lines: string[]): void;
  /** What the step throws is for the caller, and the person is not asked about it. */
  rethrow?: boolean;
}

/** Carries out one of the runtime's own actions in this process, holding the lock only to begin and to record. */
export async function perform(
  place: Place,
  id: string,
  { signal, onProgress, onNotices, rethrow }: Performance = {},
): Promise<string[]> {
  const mine = (state: State): RuntimeAction | undefined => {
    const action = dueObservation(state, id);
    return action?.pid === process.pid ? action : undefined;
  };
  const begin = (turn: Turn): LoadedMode | false =>
    startObservation(turn, (due) => stepFor(turn, due), id, process.pid) && turn.mode;
  const begun = await transact(place, begin, { onNotices });
  const action = mine(begun.state);
  if (!begun.value || !action) return begun.notices;

  // A pause, a takeover or a redo ends the work.
  const taken = new AbortController();
  const watch = setInterval(() => {
    try {
      if (!mine(peek(place))) taken.abort();
    } catch {
      // Recording the facts says what is wrong with the session's files.
    }
  }, WATCH_MS);
  const ended = signal ? AbortSignal.any([signal, taken.signal]) : taken.signal;
  const scene = sceneOf(place, begun.state, begun.value);
  const step = stepFor(scene, action);
  let outcome: { facts: unknown } | { why: string };
  const scratch = sessionStateFile(place, `scratch/${id}`);
  try {
    noteSecretFiles(place.root);
    // What an earlier process left when it was killed goes too.
    rmSync(begun.state.actions.length > 1 ? scratch : dirname(scratch), { recursive: true, force: true });
    const bench = (stop: AbortSignal): Workbench =>
      workbench(place, scene, id, scene.value(step.commands ?? []), AbortSignal.any([ended, stop]), onProgress);
    const { source, graph } = begun.value;
    const observing =
      source && graph.steps[action.step]?.kind === "observe"
        ? observeApart(source, { place, state: begun.state, action }, bench)
        : step.observe(scene, bench(ended));
    outcome = { facts: await observing };
  } catch (error) {
    // No failure of the step, so no matter for the person to rule on: it is done again once there is room.
    if (rethrow || isDiskFull(error)) throw error;
    const why = error instanceof Fault ? error.message : String((error as Error)?.stack ?? error);
    outcome = { why: error instanceof ModeFault ? `${why} ${howToMend(place.id)}` : why };
  } finally {
    clearInterval(watch);
    rmSync(scratch, { recursive: true, force: true });
  }
  if (ended.aborted) return begun.notices;

  const record = (ending: typeof outcome): Promise<Outcome<void>> => {
    // Read anew, since a command may have written a secret file.
    const found = maskerFor(place.root).json(ending, { shapes: !isJob(place) });
    const decide = (turn: Turn): void => {
      if (!mine(turn.state)) return;
      if ("facts" in found) recordFacts(turn, step, action, found.facts);
      else giveUpObservation(turn, action, found.why);
    };
    return transact(place, decide, { onNotices });
  };
  const { notices } = await record(outcome).catch((error) => {
    if (!(error instanceof ModeFault)) throw error;
    return record({ why: error.message });
  });
  return [...begun.notices, ...notices];
}

function stepFor(scene: Scene, action: RuntimeAction): ObserveStep {
  return action.step === READING_SOURCES ? readSources : observeStepOf(scene, action);
}
