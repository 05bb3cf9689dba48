import { join } from "node:path";
import { siteOf } from "../install/manifest.ts";
import { changesNothing, type Plan, planInstall } from "../install/plan.ts";
import { readSource } from "../install/source.ts";
import type { Machine, Target } from "../install/target.ts";
import { isPresent } from "../install/targets.ts";
import { EXIT } from "../protocol/fault.ts";
import {
  carryOutPlan,
  confirmTargets,
  foundTargets,
  type InstallOptions,
  namedTargets,
  thisMachine,
} from "./install-dialogue.ts";

export async function installCommand(options: InstallOptions): Promise<number> {
  const machine = thisMachine();
  const source = readSource();
  for (const target of await chooseTargets(options, machine)) {
    const present = isPresent(target, machine);
    const plan = carryOutPlan(target, options, () =>
      planInstall(siteOf(target, machine), target.render(source, machine), source.version, options.force ?? false),
    );
    if (plan.kept.length > 0) console.log("To replace what was kept, add --force; it makes a backup first.");
    if (options.dryRun) console.log(`${target.title}: a dry run, so nothing was changed.`);
    else report(plan, target, source.version, present);
  }
  return EXIT.done;
}

async function chooseTargets(options: InstallOptions, machine: Machine): Promise<Target[]> {
  const named = namedTargets(options);
  if (named.length > 0) return named;
  const found = foundTargets(machine);
  return confirmTargets(found, options, (target) => `Install into ${target.title} (${target.configDir(machine)})?`);
}

function report(plan: Plan, { title, ownDir }: Target, version: string, present: boolean): void {
  const where = join(plan.site.configDir, ownDir);
  if (changesNothing(plan)) {
    console.log(`${title}: cs-scientist ${version} is already installed in ${where}`);
    return;
  }
  if (plan.before?.complete === false)
    console.log(`${title}: an earlier run was interrupted; this one made up for it.`);
  const replaced = plan.before?.version && plan.before.version !== version ? `, replacing ${plan.before.version},` : "";
  console.log(`${title}: installed cs-scientist ${version}${replaced} in ${where}`);
  console.log(
    `${present ? `Start ${title} anew` : `${title} itself was not found. Install it`}, then type /cs-scientist.`,
  );
}
