import { existsSync } from "node:fs";
import { join } from "node:path";
import { onPath } from "../../hosts/on-path.ts";
import { run } from "../../hosts/run-program.ts";
import { howToGet, isOlder, isUsable, versionIn } from "../../hosts/versions.ts";
import { type Outcome, problem, reinstall, type Subject, warning } from "./check.ts";

const OLDEST_NODE = "20.19.0";

export function checkHostVersion({ target: { id }, version }: Subject): Outcome[] {
  if (!version) {
    const message = `\`${id}\` is not on PATH, so it was not asked what it loaded, and headless runs cannot use it.`;
    return [warning("host_not_found", message, `Install ${howToGet(id)}, or add its folder to PATH.`)];
  }
  const { standing, message, fix } = version;
  if (standing === "tested") return [message];
  return [(isUsable(version) ? warning : problem)(`host_${standing}`, message, fix)];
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
