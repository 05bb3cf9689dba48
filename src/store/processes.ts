import { readFileSync } from "node:fs";
import { errorCode } from "../protocol/fault.ts";

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
  return procFields(pid)?.[0] !== "Z";
}

/** Whether this process was started, however indirectly, by `pid`. Past the parent it is known only on Linux. */
export function descendsFrom(pid: number): boolean {
  for (let parent = process.ppid; parent > 1; parent = Number(procFields(parent)?.[1] ?? 0)) {
    if (parent === pid) return true;
  }
  return false;
}

function procFields(pid: number): string[] | null {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  } catch {
    return null;
  }
}
