import { driverName } from "../engine/lifecycle.ts";
import { UNATTENDED } from "../protocol/records.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { liveDriver, mustBePerson } from "./authority.ts";
import { activeSessions } from "./sessions.ts";
import { transactWithoutCode } from "./transact.ts";

/**
 * An agent's process that sheds its parents and its environment cannot be told from the person's own script. Scripts
 * must be able to steer, so such a command goes through, and the record says how it came.
 */
export async function witness(place: Place, command: string): Promise<void> {
  const state = peek(place);
  const driver = liveDriver(state);
  if (!driver || process.stdout.isTTY || process.stderr.isTTY) return;
  mustBePerson(state, command);
  const summary = `"${command}" came from a process with no terminal while the ${driverName(driver)} driver had the session.`;
  await transactWithoutCode(place, (turn) => turn.log("human_answer", summary, UNATTENDED));
}

/** An approval holds for every session of the project. */
export async function witnessApproval(root: string, commands: string[] = []): Promise<void> {
  if (commands.length > 0) await witnessConsent(root, "--allow-command");
}

export async function witnessConsent(root: string, command: string): Promise<void> {
  for (const place of activeSessions(root)) await witness(place, command);
}
