// What `install` says last. It looks only for what is quick to see; `doctor` asks the host itself.
import { hooksDisabledBy } from "../hosts/claude/settings.ts";
import { onPath } from "../hosts/on-path.ts";
import { askVersion, type HostVersion, howToGet, isUsable } from "../hosts/versions.ts";
import type { Machine, Target } from "./target.ts";

/** `present`: the host was found before the install, which makes its config folder. */
export async function nextStep(
  target: Target,
  machine: Machine,
  { present, changed }: { present: boolean; changed: boolean },
): Promise<{ works: boolean; lines: string[] }> {
  const { id, title } = target;
  const program = onPath(id, machine);
  const version = program ? await askVersion(id, program) : null;
  const obstacle = obstacleTo(target, machine, version);
  if (obstacle) return { works: false, lines: [`cs-scientist will not work in this ${title} yet. ${obstacle}`] };

  const lines = version?.standing === "older" ? [`${version.message} ${version.fix}`] : [];
  // opencode 2's service outlives its windows, with the plugin that it has loaded.
  const restart = id === "opencode" && version?.major === 2 ? "Run `opencode service restart`" : `Start ${title} anew`;
  const first = present ? restart : `${title} itself was not found. Install ${howToGet(id)}`;
  return { works: true, lines: changed ? [...lines, `${first}, then type /cs-scientist.`] : lines };
}

function obstacleTo(target: Target, machine: Machine, version: HostVersion | null): string | null {
  if (version && !isUsable(version)) return `${version.message}\n${version.fix}`;
  if (target.id === "opencode") {
    const pure = version?.major === 1 && /^(1|true)$/i.test(machine.env.OPENCODE_PURE ?? "");
    return pure ? "OPENCODE_PURE turns off every plugin. Unset it." : null;
  }
  const path = hooksDisabledBy(process.cwd(), target.configDir(machine));
  return path && `${path} turns off every hook. Remove "disableAllHooks" from that file.`;
}
