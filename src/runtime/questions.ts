// Questions that are saved before any session exists.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { inbox } from "../../modes/learn/intake.ts";
import { badInput, Fault } from "../protocol/fault.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { DEFAULTS, type Settings } from "../protocol/settings.ts";
import { writeWhole } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { resolveSettings } from "./config.ts";
import { readIntake } from "./intake.ts";

/** Gives the new file's path, relative to the root. `what` names the text in a refusal. */
export async function saveQuestion(root: string, bytes: Uint8Array, what = "The question"): Promise<string> {
  const intake = await readIntake(root, { mode: "learn", topic: bytes }, settingsOf(root)).catch((error) => {
    throw error instanceof Fault ? badInput(error.message.replace(/^The topic/, what)) : error;
  });
  // The lock that a start takes, so that no two questions of one second get one name.
  return withLock(join(root, SESSIONS_FOLDER), () => {
    const path = inbox.pathFor(intake, (taken) => existsSync(join(root, taken)));
    writeWhole(join(root, path), intake.bytes, { durable: true });
    return path;
  });
}

export function questionLimit(root: string): number {
  return settingsOf(root).limits.topic_bytes;
}

/** The absolute path of the question that was written last. */
export function newestQuestion(root: string): string {
  const folder = join(root, inbox.folder);
  const [newest] = (statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [])
    .filter((name) => /^question.*\.md$/i.test(name))
    .flatMap((name) => {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false });
      return stats?.isFile() ? [{ name, at: stats.mtimeMs }] : [];
    })
    .sort((a, b) => b.at - a.at || (a.name < b.name ? 1 : -1));
  if (!newest) throw badInput(`There is no saved question in ${folder}. Type +ask QUESTION first, or +start PATH.`);
  return join(folder, newest.name);
}

/** True for a saved question that has no pack yet. */
export function isWaiting(root: string, path: string): boolean {
  return inbox.isWaiting(path, (each) => existsSync(join(root, each)));
}

/** A broken config must not cost the person a question. Starting it reports the fault. */
function settingsOf(root: string): Settings {
  try {
    return resolveSettings(root, {});
  } catch {
    return DEFAULTS;
  }
}
