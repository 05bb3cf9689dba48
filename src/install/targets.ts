import { existsSync, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { claude } from "./claude.ts";
import { opencode } from "./opencode.ts";
import type { Machine, Target } from "./target.ts";

export const TARGETS: readonly Target[] = [claude, opencode];

/** A config folder counts too: an editor extension or a shell alias leaves no program on PATH. */
export function isPresent(target: Target, machine: Machine): boolean {
  return existsSync(target.configDir(machine)) || onPath(target.id, machine) !== null;
}

export function onPath(command: string, { platform, env }: Machine): string | null {
  const endings = platform === "win32" ? [".exe", ".cmd"] : [""];
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => endings.map((ending) => resolve(folder, command + ending))).find(isFile) ?? null;
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}
