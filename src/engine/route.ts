import { setPhaseGoal } from "./goals.ts";
import { abort } from "./lifecycle.ts";
import { ABORT, stepOf } from "./mode.ts";
import type { Turn } from "./turn.ts";

/** Leaves the current step by one of its declared routes. */
export function takeRoute(turn: Turn, route: string): void {
  const target = stepOf(turn, turn.state.step).routes[route];
  if (!target) throw new Error(`Step ${turn.state.step} has no route ${route}.`);
  if (target === ABORT) abort(turn);
  else enterStep(turn, target);
}

export function enterStep(turn: Turn, name: string): void {
  turn.emit({ type: "step_entered", step: name });
  const phase = stepOf(turn, name).phase;
  const goal = phase && turn.value(turn.mode.definition.phases?.[phase]);
  if (!phase || !goal || (phase === turn.state.phase && goal === turn.state.phaseGoal)) return;
  const order = turn.mode.graph.phases;
  const returned = order.indexOf(phase) < order.indexOf(turn.state.phase);
  closePhase(turn, `${returned ? "Returned" : "Went on"} to ${phase}.`);
  turn.emit({ type: "phase_entered", phase, returned, goal });
  setPhaseGoal(turn, "active");
  turn.log("phase_enter", `Entered ${phase}: ${goal}.`);
}

export function closePhase(turn: Turn, result: string): void {
  if (!turn.state.phaseGoal) return;
  const goal = turn.state.goals.find(({ text }) => text === turn.state.phaseGoal);
  // An overridden gate leaves its goal blocked: the failure was never resolved.
  if (goal?.status === "active") setPhaseGoal(turn, "completed", result);
  turn.log("phase_complete", `Left ${turn.state.phase}.`);
}
