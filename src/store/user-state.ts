import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { gatherStateFolders } from "../../migrations/0.1.0/state-folder.ts";
import { isJob, JOBS, SESSIONS_FOLDER } from "../protocol/paths.ts";
import type { Place } from "./project.ts";

/** Outside every project, so that a cloned repository cannot bring its own. */
export function userStateDir(env: NodeJS.ProcessEnv = process.env): string {
  const base = env.XDG_STATE_HOME;
  return join(base && isAbsolute(base) ? base : join(env.HOME || homedir(), ".local", "state"), "cs-scientist");
}

/** The user's own settings, for every project. */
export function userConfigFile(env: NodeJS.ProcessEnv = process.env): string {
  const base = env.XDG_CONFIG_HOME;
  const folder = base && isAbsolute(base) ? base : join(env.HOME || homedir(), ".config");
  return join(folder, "cs-scientist", "config.json");
}

export function projectStateFile(root: string, name: string): string {
  return join(projectFolder(root), name);
}

export function sessionStateFile({ root, id }: Place, name: string): string {
  return isJob({ id }) ? join(jobsState(root), basename(id), name) : projectStateFile(root, join(id, name));
}

/** A skill may run in a host's sandbox, which can write only the project. No repository can foresee this name. */
function jobsState(root: string): string {
  const jobs = join(root, SESSIONS_FOLDER, JOBS);
  const made = statSync(jobs, { bigint: true, throwIfNoEntry: false });
  return join(jobs, `.state-${made?.ino}-${made?.birthtimeNs}`);
}

/** Named for the path as the disk spells it, since Windows and macOS open a project by its path in any letter case. */
function projectFolder(root: string): string {
  const real = existsSync(root) ? realpathSync.native(root) : root;
  const folderOf = (path: string): string => join(userStateDir(), "projects", fingerprint(path));
  gatherStateFolders(root, real, folderOf);
  return folderOf(real);
}

/** FNV-1a. Users have folders with these names, so it must not change. */
function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}
