import { existsSync } from "node:fs";
import { onPath } from "../hosts/on-path.ts";
import { claude } from "./claude.ts";
import { opencode } from "./opencode.ts";
import type { Machine, Target } from "./target.ts";

export const TARGETS: readonly Target[] = [claude, opencode];

/** A config folder counts too: an editor extension or a shell alias leaves no program on PATH. */
export function isPresent(target: Target, machine: Machine): boolean {
  return existsSync(target.configDir(machine)) || onPath(target.id, machine) !== null;
}
