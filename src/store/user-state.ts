import { existsSync, mkdirSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { errorCode } from "../protocol/fault.ts";
import { isJob, JOBS, SESSIONS_FOLDER } from "../protocol/paths.ts";
import { rename } from "../protocol/rename.ts";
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
  return join(projectFolder(join(userStateDir(), "projects"), root), name);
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
function projectFolder(projects: string, root: string): string {
  const real = existsSync(root) ? realpathSync.native(root) : root;
  const folder = join(projects, fingerprint(real));
  // 0.1.0 named it for the path as it was typed, and some editors type the drive in lower case.
  for (const typed of new Set([root, real.replace(/^[A-Z]:/, (drive) => drive.toLowerCase())])) {
    if (typed !== real) moveInto(folder, join(projects, fingerprint(typed)));
  }
  return folder;
}

/** What both folders hold stays in both. */
function moveInto(folder: string, earlier: string): void {
  for (const name of existsSync(earlier) ? readdirSync(earlier) : []) {
    if (existsSync(join(folder, name))) continue;
    mkdirSync(folder, { recursive: true });
    try {
      rename(join(earlier, name), join(folder, name));
    } catch (error) {
      // Another process has moved it.
      if (errorCode(error) !== "ENOENT") throw error;
    }
  }
}

/** FNV-1a. Users have folders with these names, so it must not change. */
function fingerprint(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16).padStart(16, "0");
}
