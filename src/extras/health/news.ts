import { errorCode } from "../../protocol/fault.ts";
import { readIfThere, writeWhole } from "../../store/files.ts";
import { projectStateFile } from "../../store/user-state.ts";
import { checkHealth, type Health, summaryText } from "./checklist.ts";

/** The line for a start, unless the person has been told the same before. `command` gives the rest. */
export async function healthNews(root: string, command: string): Promise<string[]> {
  const health = await checkHealth(root);
  return markSeen(health) ? [summaryText(health, command)] : [];
}

/** Remembers that the person has seen what the project lacks. False if they had seen just this already. */
export function markSeen(health: Health): boolean {
  const file = projectStateFile(health.root, "health/seen");
  const missing = health.items.flatMap(({ id, found }) => (found === null ? id : []));
  const lacks = JSON.stringify([missing, health.sessions_in_git === "exposed"]);
  try {
    if (readIfThere(file)?.toString() === lacks) return false;
    writeWhole(file, lacks);
  } catch (error) {
    // The check never holds a session up.
    if (!errorCode(error)) throw error;
  }
  return true;
}
