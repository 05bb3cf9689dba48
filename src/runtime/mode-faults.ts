// A bug in a user's mode costs no work: the session pauses with it, and goes on once the mode is mended.
import { rmSync } from "node:fs";
import { dueActions } from "../engine/actions.ts";
import { answer } from "../engine/answer.ts";
import { claim } from "../engine/dispatch.ts";
import { pause } from "../engine/lifecycle.ts";
import { settle } from "../engine/settle.ts";
import { type Submission, submit } from "../engine/submit.ts";
import type { Turn } from "../engine/turn.ts";
import { guardTurn, ModeFault } from "../loader/guard.ts";
import { type AgentAction, type Driver, type HumanAction, isRuntimeAction } from "../protocol/action.ts";
import { readJsonIfSound, writeWhole } from "../store/files.ts";
import type { Place } from "../store/project.ts";
import { sessionStateFile } from "../store/user-state.ts";
import { maskReply } from "./agents-text.ts";

/** What was handed in when the mode failed on it. The person's answer is its `reply`. A worker's result stays in its own file. */
interface Held extends Submission {
  driver: Driver;
  /** The hash of the prompt that it answers. */
  prompt: string;
}

/** If the steps ahead fail, what the turn has done so far stands. */
export function settleOrPause(turn: Turn): void {
  const { state, events, outputs, files } = turn;
  const before = { events: events.length, outputs: outputs.length, files: new Set(files.keys()) };
  try {
    guardTurn(turn, () => settle(turn));
  } catch (error) {
    // Whoever resumes a session must hear that it cannot go on.
    const isResumed = events.some((event) => event.type === "status_changed" && event.status === "active");
    if (!(error instanceof ModeFault) || isResumed) throw error;
    Object.assign(turn, { state, branch: "" });
    events.length = before.events;
    outputs.length = before.outputs;
    for (const path of files.keys()) if (!before.files.has(path)) files.delete(path);
    const reason = reasonOf(turn, error);
    if (state.reason === reason) return;
    pause(turn, reason);
    turn.announce(reason);
  }
}

/** Keeps what the mode could not take, and pauses, so that no agent is paid twice and no answer typed again. */
export function hold(place: Place, turn: Turn, id: string, held: Omit<Held, "prompt">, fault: ModeFault): void {
  const action = turn.state.actions.find((open) => open.id === id);
  if (!action || isRuntimeAction(action)) throw fault;
  let { instance } = held;
  if (action.kind === "invoke_agent") {
    if (action.state !== "running") throw fault;
    instance ??= action.instance ?? undefined;
    // It is counted when it is taken.
    turn.emit({ type: "action_released", id, failure: null, uncounted: true, ...(instance && { resume: instance }) });
  }
  const reply = held.reply && maskReply(place, turn.state, held.reply);
  writeWhole(heldFile(place, id), JSON.stringify({ driver: held.driver, instance, reply, prompt: action.prompt.hash }));
  pause(turn, reasonOf(turn, fault));
}

export function heldResult(place: Place, action: AgentAction | HumanAction): Held | null {
  const held = readJsonIfSound<Held>(heldFile(place, action.id));
  return held?.prompt === action.prompt.hash ? held : null;
}

export function takeHeldResults(place: Place, turn: Turn): void {
  for (const { id } of turn.state.actions) {
    const action = dueActions(turn.state).find((due) => due.id === id);
    const held = action && !isRuntimeAction(action) && heldResult(place, action);
    if (!held) continue;
    if (action.kind === "human_gate") answer(turn, id, held.driver, held.reply ?? "");
    else submit(turn, claim(turn, id).id, held.driver, held);
  }
}

export function dropHeldResults(place: Place): void {
  rmSync(sessionStateFile(place, "held"), { recursive: true, force: true });
}

function heldFile(place: Place, id: string): string {
  return sessionStateFile(place, `held/${id}.json`);
}

function reasonOf(turn: Turn, { message }: ModeFault): string {
  return turn.world.maskJson?.(message) ?? message;
}
