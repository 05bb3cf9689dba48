import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Place } from "./project.ts";

/** Outside every project, so that a cloned repository cannot bring its own. */
export function userStateDir(env: NodeJS.ProcessEnv = process.env): string {
  const base = env.XDG_STATE_HOME;
  return join(base && isAbsolute(base) ? base : join(env.HOME || homedir(), ".local", "state"), "cs-scientist");
}

export function projectStateFile(root: string, name: string): string {
  return join(userStateDir(), "projects", fingerprint(root), name);
}

export function sessionStateFile({ root, id }: Place, name: string): string {
  return projectStateFile(root, join(id, name));
}

// FNV-1a, since loading node:crypto would be the largest cost of a hook.
function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}
