import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { onPath } from "../hosts/on-path.ts";
import { howToGet } from "../hosts/versions.ts";
import { refused } from "../protocol/fault.ts";
import { userStateDir } from "../store/user-state.ts";
import { claude } from "./claude.ts";
import { opencode } from "./opencode.ts";
import type { Machine, Target } from "./target.ts";

export const TARGETS: readonly Target[] = [claude, opencode];

/** A config folder counts too: an editor extension or a shell alias leaves no program on PATH. */
export function isPresent(target: Target, machine: Machine): boolean {
  return existsSync(target.configDir(machine)) || onPath(target.id, machine) !== null;
}

export const HOST_FLAGS = TARGETS.map(({ id }) => `--${id}`).join(" or ");

export function thisMachine(): Machine {
  const { platform, env, execPath: node } = process;
  return { platform, env, node, home: homedir(), stateDir: userStateDir(env) };
}

export function namedTargets(options: { [id in Target["id"]]?: boolean }): Target[] {
  return TARGETS.filter(({ id }) => options[id]);
}

export function foundTargets(machine: Machine): Target[] {
  const found = TARGETS.filter((target) => isPresent(target, machine));
  if (found.length > 0) return found;
  const sought = TARGETS.map((target) => `no \`${target.id}\` on PATH and no ${target.configDir(machine)}`);
  const titles = TARGETS.map(({ id }) => howToGet(id)).join(" or ");
  throw refused(`No host found: ${sought.join("; ")}. Install ${titles} first, or add ${HOST_FLAGS} to go ahead.`);
}
