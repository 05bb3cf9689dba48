import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stillWaiting } from "../../../runtime/questions.ts";
import { readJsonIfSound, writeWhole } from "../../../store/files.ts";
import { bindingName } from "../binding-name.ts";
import type { Host } from "../vocabulary.ts";

/** A conversation's last question. It is no binding, so the conversation's other messages stay untouched. */
interface Note {
  root: string;
  path: string;
  at: number;
  /** Another conversation has been told of it. */
  named?: true;
}

const FOLDER = "asked";
/** How long a question is also that of the project's other conversations, such as the one after /clear. */
const SHARED_MS = 10 * 60_000;
const KEPT_MS = 7 * 24 * 3_600_000;

export function noteSaved(host: Host, root: string, path: string): void {
  writeWhole(ownFile(host), JSON.stringify({ root, path, at: Date.now() } satisfies Note));
  for (const { file, at } of notes(host)) if (Date.now() - at > KEPT_MS) rmSync(file, { force: true });
}

/** The question that a bare `+ask` means, relative to the root; null once it has been started or removed. */
export async function justSaved(host: Host, root: string): Promise<string | null> {
  const waiting = await waitingIn(host, root);
  const own = waiting.find(({ file }) => file === ownFile(host));
  const [recent] = waiting.filter(({ at }) => Date.now() - at < SHARED_MS).sort((a, b) => b.at - a.at);
  return (own ?? recent)?.path ?? null;
}

/** A question that was saved too long ago to be the one meant, and has not been started. Each is given once. */
export async function takeSavedEarlier(host: Host, root: string): Promise<string | null> {
  const waiting = (await waitingIn(host, root)).filter(({ named }) => !named);
  for (const { file, ...note } of waiting) writeWhole(file, JSON.stringify({ ...note, named: true } satisfies Note));
  return waiting.sort((a, b) => b.at - a.at)[0]?.path ?? null;
}

function waitingIn(host: Host, root: string): Promise<(Note & { file: string })[]> {
  const here = notes(host).filter((note) => note.root === root);
  return stillWaiting(root, here);
}

function ownFile(host: Host): string {
  return join(host.stateDir, FOLDER, bindingName(host.name, host.conversation));
}

function notes(host: Host): (Note & { file: string })[] {
  const folder = join(host.stateDir, FOLDER);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const file = join(folder, name);
    const note = readJsonIfSound<Note>(file);
    return note ? [{ ...note, file }] : [];
  });
}
