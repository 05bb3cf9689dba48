import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { dueObservation, releaseObservation } from "../engine/observation.ts";
import { DISK_FULL, refused } from "../protocol/fault.ts";
import { packageFile } from "../protocol/package-root.ts";
import { peek } from "../store/load.ts";
import { isAlive } from "../store/processes.ts";
import { actionPath, type Place } from "../store/project.ts";
import { transact } from "./transact.ts";

/** The exit code of a process that met a full disk, where it can leave no other word. */
export const NO_ROOM = 28;

let latest: ChildProcess | undefined;

/** Sees to it that a process is at work on one of the runtime's actions. Returns its id; null if none is needed now. */
export async function launch(place: Place, id: string): Promise<number | null> {
  const starved = await starvedProcess();
  const { value: pid, state } = await transact(place, (turn) => {
    const action = dueObservation(turn.state, id);
    if (!action?.pid || isAlive(action.pid)) return action?.pid;
    if (action.pid === starved) turn.emit({ type: "action_released", id, failure: null });
    else releaseObservation(turn, action);
    return null;
  });
  if (starved) throw refused(`${id} could not be carried out. ${DISK_FULL}`);
  if (pid || !dueObservation(state, id)) return pid ?? null;

  const program = packageFile("dist/perform.cjs");
  const log = actionPath(place, id, "runtime-errors.txt");
  const file = join(place.root, log);
  const errors = openSync(file, "a");
  const child = spawn(process.execPath, [program, place.root, place.id, id], {
    cwd: place.root,
    detached: true,
    stdio: ["ignore", "ignore", errors],
    windowsHide: true,
  });
  closeSync(errors);
  await once(child, "spawn");
  child.unref();
  latest = child;

  // Until it has claimed the action, nothing else would notice that it died.
  const waiting = (): boolean => dueObservation(peek(place), id)?.state === "open";
  while (waiting() && child.exitCode === null && child.signalCode === null)
    await new Promise((wake) => setTimeout(wake, 20));
  if (waiting() && child.exitCode !== 0 && child.exitCode !== NO_ROOM)
    throw refused(`The process for ${id} ended before it began. See ${log}, then run: cs-scientist next`);
  return child.pid ?? null;
}

export function isAtWork(place: Place, id: string, pid: number | null): boolean {
  return pid !== null && dueObservation(peek(place), id)?.pid === pid && isAlive(pid);
}

/** The id of the process last launched from here, if a full disk has ended it. It is told once. */
async function starvedProcess(): Promise<number | undefined> {
  const child = latest;
  if (!child?.pid || isAlive(child.pid)) return undefined;
  latest = undefined;
  child.ref();
  if (child.exitCode === null && child.signalCode === null) await once(child, "exit");
  return child.exitCode === NO_ROOM ? child.pid : undefined;
}
