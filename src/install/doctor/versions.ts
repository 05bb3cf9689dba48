import { existsSync } from "node:fs";
import { join } from "node:path";
import { onPath } from "../../hosts/on-path.ts";
import { type Outcome, problem, reinstall, type Subject, warning } from "./check.ts";
import { run } from "./run.ts";

const OLDEST_NODE = "20.19.0";

export async function checkHostVersion({ target, program }: Subject): Promise<Outcome[]> {
  const { id, title, testedVersion } = target;
  if (!program) {
    const message = `\`${id}\` is not on PATH, so it was not asked what it loaded, and headless runs cannot use it.`;
    return [warning("host_not_found", message, `Install ${title}, or add its folder to PATH.`)];
  }
  const { stdout, failure } = await run(program, ["--version"]);
  const version = versionIn(stdout);
  if (failure || !version) {
    const message = `\`${program} --version\` failed: ${failure ?? "it printed no version"}`;
    return [problem("host_broken", message, `Install ${title} again.`)];
  }
  if (version === testedVersion) return [`${title} is ${version}, the tested version.`];
  const message = `${title} is ${version}, and cs-scientist was tested with ${testedVersion}.`;
  return isOlder(version, testedVersion)
    ? [warning("host_older", message, `Update ${title}.`)]
    : [
        warning(
          "host_newer",
          message,
          `Nothing while sessions work. If not, update cs-scientist or use ${testedVersion}.`,
        ),
      ];
}

export async function checkNode({ target, machine }: Subject): Promise<Outcome[]> {
  const recorded = machine.node;
  // On Windows Claude Code starts its hooks with no shell, so nothing can look for another Node.
  const fallsBack = !existsSync(recorded) && !(machine.platform === "win32" && target.id === "claude");
  const node = (fallsBack && onPath("node", machine)) || recorded;
  const { stdout, failure } = await run(node, ["--version"]);
  const version = versionIn(stdout);
  if (failure || !version) {
    return [problem("node_missing", `The install's Node, ${recorded}, is gone or does not run.`, reinstall(target))];
  }
  if (isOlder(version, OLDEST_NODE)) {
    const fix = `Switch to Node ${OLDEST_NODE} or later. ${reinstall(target)}`;
    return [problem("node_too_old", `The install's Node, ${node}, is ${version}.`, fix)];
  }
  if (node === recorded) return [`Node is ${version}, at ${node}.`];
  const message = `The install's Node, ${recorded}, is gone. The one on PATH stands in: ${version}, at ${node}.`;
  return [warning("node_missing", message, reinstall(target))];
}

export async function checkLauncher({ target, machine, ownDir, manifest }: Subject): Promise<Outcome[]> {
  const launcher = join(ownDir, "bin", machine.platform === "win32" ? "cs-scientist.cmd" : "cs-scientist");
  const { stdout, failure } = await run(launcher, ["--version"]);
  if (stdout.trim() === manifest.version) return ["The host's copy of the command runs."];
  const message = `${launcher} does not run: ${failure ?? `it printed "${stdout.trim()}" for its version`}`;
  return [problem("launcher_broken", message, reinstall(target, true))];
}

function versionIn(text: string): string | undefined {
  return text.match(/\d+\.\d+\.\d+/)?.[0];
}

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, "en", { numeric: true }) < 0;
}
