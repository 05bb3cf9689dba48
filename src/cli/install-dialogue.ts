// What `install`, `uninstall` and `doctor` ask and say.

import { homedir } from "node:os";
import { join } from "node:path";
import { howToGet } from "../hosts/versions.ts";
import { apply, checkWritable } from "../install/apply.ts";
import { explainFailure } from "../install/explain-failure.ts";
import type { Plan } from "../install/plan.ts";
import type { Machine, Target } from "../install/target.ts";
import { isPresent, TARGETS } from "../install/targets.ts";
import { badInput, refused } from "../protocol/fault.ts";
import { userStateDir } from "../store/user-state.ts";
import { onTerminal } from "./person.ts";

export interface InstallOptions {
  claude?: boolean;
  opencode?: boolean;
  force?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

const HOST_FLAGS = TARGETS.map(({ id }) => `--${id}`).join(" or ");

export function thisMachine(): Machine {
  const { platform, env, execPath: node } = process;
  return { platform, env, node, home: homedir(), stateDir: userStateDir(env) };
}

export function namedTargets(options: InstallOptions): Target[] {
  return TARGETS.filter(({ id }) => options[id]);
}

export function foundTargets(machine: Machine): Target[] {
  const found = TARGETS.filter((target) => isPresent(target, machine));
  if (found.length > 0) return found;
  const sought = TARGETS.map((target) => `no \`${target.id}\` on PATH and no ${target.configDir(machine)}`);
  const titles = TARGETS.map(({ id }) => howToGet(id)).join(" or ");
  throw refused(`No host found: ${sought.join("; ")}. Install ${titles} first, or add ${HOST_FLAGS} to go ahead.`);
}

/** Of the hosts that were found, those that the person agrees to. */
export async function confirmTargets(
  found: Target[],
  options: InstallOptions,
  question: (target: Target) => string,
): Promise<Target[]> {
  if (options.yes || options.dryRun) return found;
  if (!onTerminal()) {
    const titles = found.map(({ title }) => title).join(" and ");
    throw badInput(`Found ${titles}, but there is no terminal to ask on. Add ${HOST_FLAGS}, or --yes for all found.`);
  }
  const { default: inquirer } = await import("inquirer");
  const prompt = inquirer.createPromptModule({ output: process.stderr });
  const chosen: Target[] = [];
  for (const target of found) {
    const { agreed } = await prompt([{ type: "confirm", name: "agreed", message: question(target) }]).catch((error) => {
      throw error?.name === "ExitPromptError" ? refused("Cancelled. Nothing was changed.") : error;
    });
    if (agreed) chosen.push(target);
  }
  if (chosen.length === 0) console.log("Nothing was changed.");
  return chosen;
}

/** Plans, applies unless this is a dry run, and names each file of the user's that the plan met. */
export function carryOutPlan(target: Target, options: InstallOptions, makePlan: () => Plan): Plan {
  let plan: Plan;
  try {
    plan = makePlan();
    if (options.dryRun) checkWritable(plan);
    else apply(plan);
  } catch (error) {
    throw explainFailure(error, target);
  }
  const full = (path: string): string => join(plan.site.configDir, path);
  for (const change of plan.changes) {
    const subject = full(change.path) + (change.kind === "back up" ? ` as ${full(change.to)}` : "");
    if (options.dryRun) console.log(`Would ${change.kind} ${subject}`);
    else if (change.kind === "back up") console.log(`Backed up ${subject}`);
  }
  for (const { path, reason } of plan.kept) {
    const why = reason === "edited" ? "it was edited" : "cs-scientist did not write it";
    console.log(`${options.dryRun ? "Would keep" : "Kept"} ${full(path)}: ${why}.`);
  }
  return plan;
}
