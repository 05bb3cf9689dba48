import { isRuntimeAction, type RuntimeAction } from "../protocol/action.ts";
import { jsonDocument } from "../protocol/text.ts";
import { dueActions } from "./actions.ts";
import { askAboutStuck, askForApproval } from "./interruptions.ts";
import { type ObserveStep, stepOf } from "./mode.ts";
import { openRuntimeAction } from "./open.ts";
import { repromptWorkers } from "./prompts.ts";
import { takeRoute } from "./route.ts";
import type { State } from "./state.ts";
import type { Scene, Turn } from "./turn.ts";

const MOST_DEATHS = 3;

export function openObservation(turn: Turn, name: string, step: ObserveStep): void {
  const waiting = unapproved(turn, step.commands);
  if (waiting.length > 0) askForApproval(turn, waiting);
  else openRuntimeAction(turn, name, turn.value(step.commands)?.length ? "run_command" : "observe");
}

export function dueObservation(state: State, id: string): RuntimeAction | undefined {
  return state.status === "active"
    ? dueActions(state)
        .filter(isRuntimeAction)
        .find((action) => action.id === id)
    : undefined;
}

export function observeStepOf(turn: Scene, action: RuntimeAction): ObserveStep {
  const step = stepOf(turn, action.step);
  if (step.kind !== "observe") throw new Error(`Step ${action.step} is not an observation.`);
  return step;
}

/** Whether `pid` now has the action. Approvals are checked again: it may have been opened on another machine. */
export function startObservation(
  turn: Turn,
  stepFor: (action: RuntimeAction) => ObserveStep,
  id: string,
  pid: number,
): boolean {
  const action = dueObservation(turn.state, id);
  if (action?.state !== "open") return false;
  const allowed = unapproved(turn, stepFor(action).commands).length === 0;
  turn.emit(
    allowed ? { type: "work_started", id, pid } : { type: "action_withdrawn", id, reason: "a command is not approved" },
  );
  return allowed;
}

export function recordFacts(turn: Turn, step: ObserveStep, action: RuntimeAction, found: unknown): void {
  const text = jsonDocument(found ?? null);
  turn.emit({ type: "facts_recorded", id: action.id, facts: turn.store(`actions/${action.id}/facts.json`, text) });
  // What decides is what was stored.
  const route = step.accept(turn, JSON.parse(text));
  if (action.step === turn.state.step) takeRoute(turn, route);
  else repromptWorkers(turn);
}

export function giveUpObservation(turn: Turn, action: RuntimeAction, why: string): void {
  turn.emit({ type: "action_withdrawn", id: action.id, reason: "it could not be carried out" });
  askAboutStuck(turn, action, "could not finish its work", why);
}

/** Its process died without a word. */
export function releaseObservation(turn: Turn, action: RuntimeAction): void {
  if (action.failures + 1 < MOST_DEATHS) turn.emit({ type: "action_released", id: action.id, failure: "threw" });
  else
    giveUpObservation(
      turn,
      action,
      `Its process died ${MOST_DEATHS} times. See actions/${action.id}/runtime-errors.txt in the session folder.`,
    );
}

export function unapproved(scene: Scene, commands: ObserveStep["commands"]): string[] {
  return [...new Set(scene.value(commands))].filter((command) => !scene.world.approved(command));
}
