import { setTimeout as sleep } from "node:timers/promises";
import { orNull } from "../protocol/or-null.ts";
import { readJsonIfSound, writeWhole } from "../store/files.ts";
import type { Place } from "../store/project.ts";
import { sessionStateFile } from "../store/user-state.ts";

// A command whose process was killed, or lost its action, gets two seconds to stop. The next must not start in that time.

/** Well past those two seconds. A group that is still there holds only zombies, or is someone else's by now. */
const PATIENCE_MS = 5000;
const POLL_MS = 25;

let ownGroup: number | undefined;

export function noteCommand(place: Place, group: number): void {
  ownGroup = group;
  writeWhole(groupFile(place), JSON.stringify(group));
}

export async function awaitEarlierCommand(place: Place): Promise<void> {
  const group = readJsonIfSound<number>(groupFile(place));
  if (!group || group === ownGroup) return;
  const exists = (): boolean => orNull(() => process.kill(-group, 0)) !== null;
  for (const deadline = Date.now() + PATIENCE_MS; exists() && Date.now() < deadline; ) await sleep(POLL_MS);
}

function groupFile(place: Place): string {
  return sessionStateFile(place, "command-group.json");
}
