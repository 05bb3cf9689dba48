import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "../../protocol/fault.ts";
import { readJsonIfSound, writeWhole } from "../../store/files.ts";
import { scratchPath } from "./binding.ts";
import type { Host } from "./vocabulary.ts";

// One whole file for each post: an append could be cut short, or land in a file that has just been taken.
const FOLDER = "posted";

/** Keeps text for the person until the relay's next event: what a host displays for an agent's event goes unseen. */
export function postNotices(host: Host, notices: string[]): void {
  if (notices.length === 0) return;
  const order = `${Date.now()}-${process.hrtime.bigint().toString().padStart(20, "0")}`;
  writeWhole(scratchPath(host, join(FOLDER, `${order}-${process.pid}.json`)), JSON.stringify(notices));
}

/** At least the length of the notices that wait, which share the host's display with whatever is posted next. */
export function noticesSize(host: Host): number {
  return posts(host).reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
}

export function takeNotices(host: Host): string[] {
  return posts(host).flatMap((path) => {
    const taken = `${path}.${process.pid}`;
    try {
      renameSync(path, taken);
    } catch (error) {
      // The hooks of calls that are made together run together, and one of them has the notices.
      if (errorCode(error) === "ENOENT") return [];
      throw error;
    }
    const notices = readJsonIfSound<string[]>(taken) ?? [];
    rmSync(taken, { force: true });
    return notices;
  });
}

function posts(host: Host): string[] {
  const folder = scratchPath(host, FOLDER);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  return names.sort().map((name) => join(folder, name));
}
