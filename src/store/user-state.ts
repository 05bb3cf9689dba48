import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { knownPath } from "./known-path.ts";
import type { Place } from "./project.ts";

/** Outside every project, so that a cloned repository cannot bring its own. */
export function userStateDir(env: NodeJS.ProcessEnv = process.env): string {
  const base = env.XDG_STATE_HOME;
  return knownPath(
    base && isAbsolute(base) ? base : knownPath(env.HOME || homedir(), ".local", "state"),
    "cs-scientist",
  );
}

/** The user's own settings, for every project. */
export function userConfigFile(env: NodeJS.ProcessEnv = process.env): string {
  const base = env.XDG_CONFIG_HOME;
  const folder = base && isAbsolute(base) ? base : knownPath(env.HOME || homedir(), ".config");
  return knownPath(folder, "cs-scientist", "config.json");
}

export function projectStateFile(root: string, name: string): string {
  return knownPath(userStateDir(), "projects", fingerprint(root), name);
}

export function sessionStateFile({ root, id }: Place, name: string): string {
  return projectStateFile(root, knownPath(id, name));
}

// FNV-1a, since loading node:crypto would be the largest cost of a hook.
function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}
