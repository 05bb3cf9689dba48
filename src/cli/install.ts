import { existsSync } from "node:fs";
import { join } from "node:path";
import { apply, checkWritable } from "../install/apply.ts";
import { explainFailure } from "../install/explain-failure.ts";
import { hasManifest, hasWorkflows, siteOf } from "../install/manifest.ts";
import { nextStep } from "../install/next-step.ts";
import { changesNothing, type Plan, planInstall, planUninstall } from "../install/plan.ts";
import { readSource } from "../install/source.ts";
import { filesOf, type Target } from "../install/target.ts";
import { foundTargets, HOST_FLAGS, isPresent, namedTargets, TARGETS, thisMachine } from "../install/targets.ts";
import { badInput, EXIT, refused } from "../protocol/fault.ts";
import { onTerminal, prompt } from "./person.ts";

interface InstallOptions {
  claude?: boolean;
  opencode?: boolean;
  force?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  workflows?: boolean;
}

export async function installCommand(options: InstallOptions): Promise<number> {
  const machine = thisMachine();
  const source = readSource();
  const named = namedTargets(options);
  const question = (target: Target): string => `Install into ${target.title} (${target.configDir(machine)})?`;
  const targets = named.length > 0 ? named : await confirmTargets(foundTargets(machine), options, question);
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
    if (options.dryRun) continue;
    report(plan, target, source.version);
    const { works, lines } = await nextStep(target, machine, { present, changed: !changesNothing(plan) });
    for (const line of lines) console.log(line);
    if (!works) code = EXIT.refused;
  }
  return code;
}

export async function uninstallCommand(options: InstallOptions): Promise<void> {
  const machine = thisMachine();
  const named = namedTargets(options);
  const sought = named.length > 0 ? named : TARGETS;
  const installed = sought.filter((target) => hasManifest(siteOf(target, machine)));
  if (installed.length === 0) {
    const places = sought.map((target) => target.configDir(machine)).join(" or ");
    console.log(`Nothing to remove: there is no record of an install in ${places}`);
    return;
  }
  const chosen =
    named.length > 0
      ? installed
      : await confirmTargets(installed, options, ({ title }) => `Remove cs-scientist from ${title}?`);

  // Last in, first out: the first install owns any parent folder that it made for both.
  for (const target of chosen.toReversed()) {
    const { site } = carryOutPlan(target, options, () =>
      planUninstall(siteOf(target, machine), options.force ?? false),
    );
    if (options.dryRun) continue;
    console.log(`${target.title}: removed cs-scientist. Your sessions and their results are untouched.`);
    const ownDir = join(site.configDir, target.ownDir);
    if (existsSync(ownDir)) console.log(`What remains in ${ownDir} is yours to keep or delete.`);
  }
}

/** Of the hosts that were found, those that the person agrees to. */
async function confirmTargets(
  found: Target[],
  options: InstallOptions,
  question: (target: Target) => string,
): Promise<Target[]> {
  if (options.yes || options.dryRun) return found;
  if (!onTerminal()) {
    const titles = found.map(({ title }) => title).join(" and ");
    throw badInput(`Found ${titles}, but there is no terminal to ask on. Add ${HOST_FLAGS}, or --yes for all found.`);
  }
  const chosen: Target[] = [];
  for (const target of found) {
    const agreed = await prompt<boolean>({ type: "confirm", message: question(target) });
    if (agreed === null) throw refused("Cancelled. Nothing was changed.");
    if (agreed) chosen.push(target);
  }
  if (chosen.length === 0) console.log("Nothing was changed.");
  return chosen;
}

/** Plans, applies unless this is a dry run, and names each file of the user's that the plan met. */
function carryOutPlan(target: Target, options: InstallOptions, makePlan: () => Plan): Plan {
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
  if (plan.after && plan.kept.length > 0)
    console.log("To replace what was kept, add --force; it makes a backup first.");
  if (options.dryRun) console.log(`${target.title}: a dry run, so nothing was changed.`);
  return plan;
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
