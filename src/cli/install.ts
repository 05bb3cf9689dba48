import { join } from "node:path";
import { hasWorkflows, siteOf } from "../install/manifest.ts";
import { nextStep } from "../install/next-step.ts";
import { changesNothing, type Plan, planInstall } from "../install/plan.ts";
import { readSource } from "../install/source.ts";
import { filesOf, type Machine, type Target } from "../install/target.ts";
import { isPresent } from "../install/targets.ts";
import { badInput, EXIT } from "../protocol/fault.ts";
import {
  carryOutPlan,
  confirmTargets,
  foundTargets,
  type InstallOptions,
  namedTargets,
  thisMachine,
} from "./install-dialogue.ts";

export async function installCommand(options: InstallOptions & { workflows?: boolean }): Promise<number> {
  const machine = thisMachine();
  const source = readSource();
  const targets = await chooseTargets(options, machine);
  if (options.workflows && targets.length > 0 && !targets.some(({ runsWorkflows }) => runsWorkflows))
    throw badInput("Only Claude Code runs saved workflows. Add --claude, or leave out --workflows.");
  let code: number = EXIT.done;
  for (const target of targets) {
    const present = isPresent(target, machine);
    const plan = carryOutPlan(target, options, () => {
      const site = siteOf(target, machine);
      const workflows = target.runsWorkflows && (options.workflows ?? hasWorkflows(site));
      const files = filesOf(target, source, machine, workflows);
      return planInstall(site, files, source.version, options.force ?? false, workflows);
    });
    if (plan.kept.length > 0) console.log("To replace what was kept, add --force; it makes a backup first.");
    if (options.dryRun) {
      console.log(`${target.title}: a dry run, so nothing was changed.`);
      continue;
    }
    report(plan, target, source.version);
    const { works, lines } = await nextStep(target, machine, { present, changed: !changesNothing(plan) });
    for (const line of lines) console.log(line);
    if (!works) code = EXIT.refused;
  }
  return code;
}

async function chooseTargets(options: InstallOptions, machine: Machine): Promise<Target[]> {
  const named = namedTargets(options);
  if (named.length > 0) return named;
  const found = foundTargets(machine);
  return confirmTargets(found, options, (target) => `Install into ${target.title} (${target.configDir(machine)})?`);
}

function report(plan: Plan, { title, ownDir }: Target, version: string): void {
  const where = join(plan.site.configDir, ownDir);
  if (changesNothing(plan)) {
    console.log(`${title}: cs-scientist ${version} is already installed in ${where}`);
    return;
  }
  for (const { kind, path } of plan.changes) {
    if (kind !== "back up" && path.startsWith("workflows/"))
      console.log(
        `${title}: ${kind === "write" ? "wrote" : "removed"} the saved workflow ${join(plan.site.configDir, path)}`,
      );
  }
  if (plan.before?.complete === false)
    console.log(`${title}: an earlier run was interrupted; this one made up for it.`);
  const replaced = plan.before?.version && plan.before.version !== version ? `, replacing ${plan.before.version},` : "";
  console.log(`${title}: installed cs-scientist ${version}${replaced} in ${where}`);
}
