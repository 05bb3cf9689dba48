import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { errorCode } from "../../protocol/fault.ts";
import { scratchPath } from "./binding.ts";
import type { Host } from "./vocabulary.ts";

/** Keeps text for the person until the relay's next event: what a host displays for an agent's event goes unseen. */
export function postNotices(host: Host, notices: string[]): void {
  if (notices.length === 0) return;
  mkdirSync(scratchPath(host, ""), { recursive: true });
  appendFileSync(scratchPath(host, "notices"), notices.map((notice) => `${JSON.stringify(notice)}\n`).join(""));
}

/** At least the length of the notices that wait, which share the host's display with whatever is posted next. */
export function noticesSize(host: Host): number {
  return statSync(scratchPath(host, "notices"), { throwIfNoEntry: false })?.size ?? 0;
}

export function takeNotices(host: Host): string[] {
  const path = scratchPath(host, "notices");
  if (!existsSync(path)) return [];
  const taken = `${path}.${process.pid}`;
  try {
    renameSync(path, taken);
  } catch (error) {
    // The hooks of calls that are made together run together, and one of them has the notices.
    if (errorCode(error) === "ENOENT") return [];
    throw error;
  }
  const lines = readFileSync(taken, "utf8").split("\n").slice(0, -1);
  rmSync(taken);
  return lines.map((line) => JSON.parse(line));
}
