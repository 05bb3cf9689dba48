import { join } from "node:path";
import { onPath } from "../../hosts/on-path.ts";
import { askVersion, isUsable } from "../../hosts/versions.ts";
import { Fault } from "../../protocol/fault.ts";
import { readManifest, siteOf } from "../manifest.ts";
import { asRecorded } from "../recorded-paths.ts";
import type { Machine, Target } from "../target.ts";
import { type Check, type Finding, type Outcome, problem, reinstall, type Subject, warning } from "./check.ts";
import { CLAUDE_CHECKS } from "./claude.ts";
import { checkAgainstPackage, checkFiles } from "./files.ts";
import { checkLeftovers } from "./leftovers.ts";
import { OPENCODE_CHECKS } from "./opencode.ts";
import { checkHostVersion, checkLauncher, checkNode } from "./versions.ts";

const SHARED: Check[] = [checkFiles, checkAgainstPackage, checkLeftovers, checkNode, checkLauncher, checkHostVersion];
const BY_HOST: Record<Target["id"], Check[]> = { claude: CLAUDE_CHECKS, opencode: OPENCODE_CHECKS };

/** Changes nothing that outlasts it. A host that is not `required` may go without an install. */
export async function examine(target: Target, machine: Machine, required: boolean): Promise<Outcome[]> {
  const site = siteOf(target, machine);
  const { configDir } = site;
  const manifestPath = join(configDir, site.manifestPath);
  let manifest: ReturnType<typeof readManifest>;
  try {
    manifest = readManifest(site);
  } catch (error) {
    if (!(error instanceof Fault)) return [unreadable(error)];
    return [problem("manifest_newer", error.message, "Update the cs-scientist package.")];
  }
  if (manifest === "missing") {
    return [(required ? problem : warning)("not_installed", `There is no install in ${configDir}.`, reinstall(target))];
  }
  if (manifest === "damaged")
    return [problem("manifest_damaged", `${manifestPath} is damaged.`, reinstall(target, true))];
  if (!manifest.complete)
    return [problem("interrupted", "An install or uninstall stopped half way.", reinstall(target))];

  const ownDir = join(configDir, target.ownDir);
  const found = onPath(target.id, machine);
  const version = found ? await askVersion(target.id, found) : null;
  const program = version && isUsable(version) ? found : null;
  const recorded = asRecorded(machine, ownDir);
  const subject: Subject = { target, machine: recorded, configDir, ownDir, manifest, program, version };
  const outcomes: Outcome[] = [];
  if (recorded.stateDir !== machine.stateDir) {
    const message = `The host keeps its state in ${recorded.stateDir}, and this shell in ${machine.stateDir}.`;
    outcomes.push(warning("state_moved", message, reinstall(target)));
  }
  for (const check of [...SHARED, ...BY_HOST[target.id]]) {
    try {
      outcomes.push(...(await check(subject)));
    } catch (error) {
      outcomes.push(unreadable(error));
    }
  }
  return outcomes;
}

function unreadable(error: unknown): Finding {
  const { syscall, message } = error as NodeJS.ErrnoException;
  if (!syscall) throw error;
  return problem("unreadable", message, "Make that path readable, or move it away and run install again.");
}
