// The names and paths that follow from a mode's definition.

import { refused } from "../protocol/fault.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import type { Scene } from "./turn.ts";

/** What the runtime keeps in a session's folder. */
const RUNTIMES_OWN =
  /^(?:\.|(?:actions|asks|notes|sources|blobs|mode|set-aside)(?:\/|$)|(?:(?:journal|activity_log)\.jsonl|session_state\.json|(?:goals|knowledge_base|request)\.md)$)/i;

export function capitals(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2")
    .replace(/[^\p{L}\p{N}]+/gu, "_")
    .toUpperCase();
}

export function gateIdOf(name: string, { id }: { id?: string }): string {
  return id ?? capitals(name);
}

/** Why a mode may not write this path in a session's folder; null if it may. */
export function sessionFileFault(path: string): string | null {
  return pathFault(path) ?? (RUNTIMES_OWN.test(path) ? "is one of the runtime's own files" : null);
}

/** The same for a path from the project's root. */
export function projectFileFault(path: string): string | null {
  const closed = path.split("/").some((part) => [SESSIONS_FOLDER, ".git"].includes(part.toLowerCase()));
  return pathFault(path) ?? (closed ? "is in a folder that no mode may write" : null);
}

/** A mode writes in the project and in its own session's folder, and nowhere else. */
export function mustBeWritable({ state }: Scene, path: string): string {
  const own = `${SESSIONS_FOLDER}/${state.id}/`;
  const fault = path.startsWith(own) ? sessionFileFault(path.slice(own.length)) : projectFileFault(path);
  if (!fault) return path;
  // In a user's mode it is a bug like any other, for which the session keeps the work and waits.
  if (state.modeCopy) throw new Error(`It may not write "${path}": that path ${fault}.`);
  throw refused(`The mode ${state.mode} may not write "${path}" at the step ${state.step}: that path ${fault}.`);
}

function pathFault(path: string): string | null {
  const isPlain = !/\\|^[a-z]:/i.test(path) && path.split("/").every((part) => !["", ".", ".."].includes(part));
  return isPlain ? null : 'must be relative, with forward slashes and no "." or ".."';
}
