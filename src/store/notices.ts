import { rmSync } from "node:fs";
import { readJsonIfSound, writeWhole } from "./files.ts";
import type { Place } from "./project.ts";
import { sessionStateFile } from "./user-state.ts";

// Lines for the person from a process that has no one to show them to. Both functions run under the lock.

export function leaveNotices(place: Place, lines: string[]): void {
  if (lines.length > 0) writeWhole(noticesFile(place), JSON.stringify([...takeNotices(place), ...lines]));
}

export function takeNotices(place: Place): string[] {
  const lines = readJsonIfSound<string[]>(noticesFile(place));
  if (lines) rmSync(noticesFile(place), { force: true });
  return lines ?? [];
}

function noticesFile(place: Place): string {
  return sessionStateFile(place, "notices.json");
}
