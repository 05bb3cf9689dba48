import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { claude } from "./claude.ts";
import type { Machine, Target } from "./target.ts";

export const TARGETS: readonly Target[] = [claude];

/** A config folder counts too: an editor extension or a shell alias leaves no program on PATH. */
export function isPresent(target: Target, machine: Machine): boolean {
  const endings = machine.platform === "win32" ? [".exe", ".cmd"] : [""];
  const folders = (machine.env.PATH ?? "").split(delimiter).filter(Boolean);
  return (
    existsSync(target.configDir(machine)) ||
    folders.some((folder) => endings.some((ending) => existsSync(join(folder, target.id + ending))))
  );
}
