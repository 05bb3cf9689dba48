import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasManifest, siteOf } from "../install/manifest.ts";
import { planUninstall } from "../install/plan.ts";
import { TARGETS } from "../install/targets.ts";
import { EXIT } from "../protocol/fault.ts";
import { carryOutPlan, confirmTargets, type InstallOptions, namedTargets, thisMachine } from "./install-dialogue.ts";

export async function uninstallCommand(options: InstallOptions): Promise<number> {
  const machine = thisMachine();
  const named = namedTargets(options);
  const sought = named.length > 0 ? named : TARGETS;
  const installed = sought.filter((target) => hasManifest(siteOf(target, machine)));
  if (installed.length === 0) {
    const places = sought.map((target) => target.configDir(machine)).join(" or ");
    console.log(`Nothing to remove: there is no record of an install in ${places}`);
    return EXIT.done;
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
    if (options.dryRun) {
      console.log(`${target.title}: a dry run, so nothing was changed.`);
      continue;
    }
    console.log(`${target.title}: removed cs-scientist. Your sessions and their results are untouched.`);
    const ownDir = join(site.configDir, target.ownDir);
    if (existsSync(ownDir)) console.log(`What remains in ${ownDir} is yours to keep or delete.`);
  }
  return EXIT.done;
}
