import type { Outcome } from "../install/doctor/check.ts";
import { examine } from "../install/doctor/examine.ts";
import { hasManifest, siteOf } from "../install/manifest.ts";
import { foundTargets, namedTargets, thisMachine } from "../install/targets.ts";
import { EXIT } from "../protocol/fault.ts";
import { plural } from "../protocol/text.ts";
import { notify, print } from "./output.ts";

type DoctorOptions = { claude?: boolean; opencode?: boolean; json?: boolean };

export async function doctorCommand(options: DoctorOptions): Promise<number> {
  const machine = thisMachine();
  const named = namedTargets(options);
  const targets = named.length > 0 ? named : foundTargets(machine);
  // Somebody who has both hosts may well want cs-scientist in only one.
  const required = named.length > 0 || !targets.some((target) => hasManifest(siteOf(target, machine)));

  const hosts = [];
  const lines: string[] = [];
  for (const target of targets) {
    if (process.stderr.isTTY) notify([`Checking ${target.title}...`]);
    const outcomes = await examine(target, machine, required);
    const configDir = target.configDir(machine);
    hosts.push({ host: target.id, config_dir: configDir, findings: outcomes.filter((one) => typeof one !== "string") });
    lines.push(`${target.title} (${configDir})`, ...outcomes.map(describe), "");
  }
  const problems = hosts.flatMap(({ findings }) => findings).filter(({ severity }) => severity === "problem").length;
  lines.push(problems === 0 ? "No problems." : `${plural(problems, "problem")} to fix.`);
  print(options, { ok: problems === 0, hosts }, lines.join("\n"));
  return problems === 0 ? EXIT.done : EXIT.refused;
}

function describe(outcome: Outcome): string {
  if (typeof outcome === "string") return `  ok       ${outcome}`;
  return `  ${outcome.severity}  ${outcome.message}\n      fix  ${outcome.fix}`;
}
