import type { Driver, Ref } from "../protocol/action.ts";
import { badInput, refused } from "../protocol/fault.ts";
import { stepNamed } from "./apply.ts";
import { changeDriver, mustBeUnfinished, withdrawAll } from "./lifecycle.ts";
import { closeObjections } from "./objections.ts";
import { enterStep } from "./route.ts";
import type { Turn } from "./turn.ts";
import { userSaid } from "./user-words.ts";

export function goBack(turn: Turn, named: string): string {
  mustBeUnfinished(turn.state);
  const order = turn.mode.graph.phases;
  const reached = order.slice(0, order.indexOf(turn.state.phase) + 1);
  const phase = named.trim().toUpperCase();
  if (!reached.includes(phase)) {
    const message = `"${named}" is no phase that this session can go back to. Use one of: ${reached.join(", ")}`;
    throw order.includes(phase) ? refused(message) : badInput(message);
  }
  turn.log("human_answer", `The user sent the session back to ${phase}.`, "redo", "user");
  restartPhase(turn, phase, "the user went back");
  return phase;
}

export function restartPhase(turn: Turn, phase: string, reason: string): void {
  withdrawAll(turn, reason);
  forgetFrom(turn, phase);
  const { redo, steps } = turn.mode.definition;
  const first = Object.keys(steps).find((name) => steps[name]?.phase === phase);
  enterStep(turn, stepNamed(turn, redo?.(phase, turn.context), first));
}

export function reopen(turn: Turn, report: Ref, driver: Driver): void {
  const { id, status } = turn.state;
  const { mode } = turn;
  if (!mode.definition.reopen)
    throw refused(`${id} is a ${mode.name} session, which cannot be reopened. Pick another with --session.`);
  if (status === "aborted") throw refused(`${id} was aborted. Start a new one: cs-scientist run ${mode.name}`);
  if (status !== "completed")
    throw refused(`${id} is not finished. Tell its next worker instead: cs-scientist hint "TEXT"`);
  turn.emit({ type: "session_reopened" });
  changeDriver(turn, driver);
  turn.log("session_resume", "The user reopened the session with a bug.", "bug", "user");
  for (const key of Object.keys(turn.state.failedVersions)) closeObjections(turn, key);
  // As the latest word, so that nothing said in the finished run overrules it.
  userSaid(turn, "The fault that the user then found in the finished work", report);
  forgetThreads(turn);
  enterStep(turn, stepNamed(turn, mode.definition.reopen(report, turn.context), mode.graph.start));
}

/** The gates of this phase and the later ones must be passed again, and their lost branches get another try. */
function forgetFrom(turn: Turn, phase: string): void {
  const order = turn.mode.graph.phases;
  for (const [name, step] of Object.entries(turn.mode.steps)) {
    if (order.indexOf(step.phase ?? "") < order.indexOf(phase)) continue;
    for (const key of Object.keys(turn.state.caveats).filter((each) => each.startsWith(`lost ${name}/`))) {
      turn.emit({ type: "caveat_changed", key, text: null });
    }
    if (step.kind !== "judge" || !step.gate) continue;
    turn.emit({ type: "gate_changed", gate: step.gate, status: "pending" });
    turn.emit({ type: "review_changed", step: name, review: { revisions: 0, consulted: false } });
    turn.emit({ type: "caveat_changed", key: name, text: null });
  }
  forgetThreads(turn);
}

function forgetThreads(turn: Turn): void {
  for (const thread of Object.keys(turn.state.threads)) turn.emit({ type: "thread_changed", thread, instance: null });
}
