// Questions that are saved before any session exists.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { builtInModes, type ListedMode } from "../loader/catalog.ts";
import { loadMode } from "../loader/load.ts";
import type { Exists, Inbox } from "../mode/define.ts";
import { badInput, Fault } from "../protocol/fault.ts";
import { orNull } from "../protocol/or-null.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { DEFAULTS, type Settings } from "../protocol/settings.ts";
import { writeWhole } from "../store/files.ts";
import { withLock } from "../store/lock.ts";
import { resolveSettings } from "./config.ts";
import { readIntake } from "./intake.ts";

/** The built-in mode that `+ask` and `+start` are for. */
export const INBOX_MODE = builtInModes.find(({ inbox }) => inbox) as ListedMode;

const inboxOf = async () => (await loadMode(INBOX_MODE.name)).definition.inbox as Inbox;

function existsIn(root: string): Exists {
  return (path) => existsSync(join(root, path));
}

/** Gives the new file's path, relative to the root. `what` names the text in a refusal. */
export async function saveQuestion(root: string, bytes: Uint8Array, what = "The question"): Promise<string> {
  const intake = await readIntake(root, { mode: INBOX_MODE.name, topic: bytes }, settingsOf(root)).catch((error) => {
    throw error instanceof Fault ? badInput(error.message.replace(/^The topic/, what)) : error;
  });
  const inbox = await inboxOf();
  // The lock that a start takes, so that no two questions of one second get one name.
  return withLock(join(root, SESSIONS_FOLDER), () => {
    const path = inbox.pathFor(intake, existsIn(root));
    writeWhole(join(root, path), intake.bytes, { durable: true });
    return path;
  });
}

export function questionLimit(root: string): number {
  return settingsOf(root).limits.topic_bytes;
}

/** The absolute path of the question that was written last. */
export function newestQuestion(root: string): string {
  const folder = join(root, INBOX_MODE.inbox ?? "");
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

/** Those of the saved questions that have no result yet. */
export async function stillWaiting<Saved extends { path: string }>(root: string, saved: Saved[]): Promise<Saved[]> {
  const inbox = await inboxOf();
  return saved.filter(({ path }) => inbox.isWaiting(path, existsIn(root)));
}

/** A broken config must not cost the person a question. Starting it reports the fault. */
function settingsOf(root: string): Settings {
  return orNull(() => resolveSettings(root, {})) ?? DEFAULTS;
}
