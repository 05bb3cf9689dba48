// A session's mode can change under it: a built-in with the package, and a user's when they reload it.
import { Fault } from "../protocol/fault.ts";
import type { GraphStep, ModeCopy } from "../protocol/graph.ts";
import { restartPhase } from "./go-back.ts";
import type { Mode } from "./mode.ts";
import type { State } from "./state.ts";
import type { Turn } from "./turn.ts";

const REASON = "the mode has changed";

export function isRecorded({ graph }: State, mode: Mode): boolean {
  return JSON.stringify(graph) === JSON.stringify(mode.graph);
}

/** Journals the mode as it is now. If the current step is gone, or has another job, its phase starts again. */
export function recordMode(turn: Turn, copy: ModeCopy | null): void {
  const { mode } = turn;
  const { graph, step, phase } = turn.state;
  turn.emit({ type: "mode_recorded", graph: mode.graph, copy, gates: mode.gates });
  const [was, is] = [graph?.steps[step], mode.graph.steps[step]];
  if (is && (!was || jobOf(was) === jobOf(is))) return;

  const { phases } = mode.graph;
  const [first = "", ...later] = phases.slice(0, Math.max(phases.indexOf(phase), 0) + 1);
  // A mode may refuse to do a phase again before the work that it needs is there.
  const restarted = later.findLast((each) => restarts(turn, each));
  if (!restarted) restartPhase(turn, first, REASON);
  const notice = `The mode's step ${step} has changed, so ${restarted ?? first} starts again. Earlier work is kept.`;
  turn.log("session_resume", notice);
  turn.announce(notice);
}

function restarts(turn: Turn, phase: string): boolean {
  try {
    restartPhase(turn, phase, REASON);
    return true;
  } catch (error) {
    if (error instanceof Fault) return false;
    throw error;
  }
}

function jobOf({ kind, role, gates }: GraphStep): string {
  return JSON.stringify([kind, role, gates]);
}
