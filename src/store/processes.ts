import { readFileSync, readlinkSync } from "node:fs";
import { errorCode } from "../protocol/fault.ts";
import { orNull } from "../protocol/or-null.ts";

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
  return procFields(pid)?.[0] !== "Z";
}

/** Whether this process was started, however indirectly, by `pid`. On Windows only its parent is known. */
export function descendsFrom(pid: number, fields = procFields): boolean {
  for (let parent = process.ppid; parent > 1; parent = Number(fields(parent)?.[1] ?? ps(parent, "ppid"))) {
    if (parent === pid) return true;
  }
  return false;
}

/** When a process started, in the kernel's ticks since boot. Known only on Linux. */
export function startTick(pid: number): string | null {
  return procFields(pid)?.[19] ?? null;
}

/** Tells one set of process ids from another on the same Linux machine. Elsewhere it is empty. */
export function pidSpace(): string {
  return orNull(() => `+${readlinkSync("/proc/self/ns/pid").replace(/\D/g, "")}`) ?? "";
}

/** For systems with no /proc: whether `ps` shows a zombie, or a process too young to have had `pid` at `time`. */
export function hasEndedSince(pid: number, time: number): boolean {
  const asked = Date.now();
  const [, state, days = 0, hours = 0, minutes, seconds] =
    /^\s*(\S+)\s+(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)\s*$/.exec(ps(pid, "stat", "etime")) ?? [];
  const lived = ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds);
  // `ps` rounds down, and so may a file's time.
  return state?.startsWith("Z") || asked - (lived + 3) * 1000 > time;
}

/** Empty if there is no such process, or no `ps`. */
function ps(pid: number, ...columns: string[]): string {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const args = [...columns.flatMap((column) => ["-o", `${column}=`]), "-p", `${pid}`];
  return spawnSync("/bin/ps", args, { encoding: "utf8" }).stdout ?? "";
}

function procFields(pid: number): string[] | null {
  const stat = orNull(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  return stat?.slice(stat.lastIndexOf(")") + 2).split(" ") ?? null;
}
