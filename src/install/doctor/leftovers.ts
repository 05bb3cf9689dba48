import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { PROMPT_SKILLS } from "../../hosts/conversation/command-names.ts";
import { ROLES } from "../../protocol/roles.ts";
import { PLUGIN_COMMANDS } from "../opencode.ts";
import { type Outcome, problem, type Subject, warning } from "./check.ts";

/**
 * cs-scientist-plugin copies its pages into the hosts' own folders, and removing that package leaves them there.
 * Only names that cannot be anybody else's are put down to it: it also has a planner.md and a writer.md.
 */
export function checkLeftovers({ target, configDir, manifest }: Subject): Outcome[] {
  const isForeign = (path: string): boolean => !manifest.files[path] && existsSync(join(configDir, path));
  const rivals = [...commandPaths(target.id, PLUGIN_COMMANDS), ...agentPaths(target.id)].filter(isForeign);
  // In opencode's commands/, such a file stands in place of ours, which the check of files reports.
  const namesakes = commandPaths(target.id, PROMPT_SKILLS)
    .filter((path) => target.id === "claude" || !path.startsWith("commands/"))
    .filter(isForeign);
  const agents = existsSync(join(configDir, "agents")) ? readdirSync(join(configDir, "agents")) : [];
  const stale = agents
    .filter((name) => /^cs-scientist(-[a-z]+)?\.md$/.test(name))
    .map((name) => `agents/${name}`)
    .filter((path) => isForeign(path) && !rivals.includes(path));
  const list = (paths: string[]): string => paths.map((path) => join(configDir, path)).join(", ");
  const removal = "If you have cs-scientist-plugin, also run: npm uninstall -g cs-scientist-plugin";

  const findings: Outcome[] = [];
  if (rivals.length > 0) {
    const message = `${target.title} has these under the names of our commands or agents: ${list(rivals)}.`;
    findings.push(problem("shadowed", message, `Move them out of ${configDir}, then run install again. ${removal}`));
  }
  if (namesakes.length > 0) {
    const message = `${target.title} has these under the names of our skills: ${list(namesakes)}.`;
    const otherwise = target.id === "claude" ? "Type /cs-scientist:NAME for ours, or move" : "To get ours, move";
    findings.push(warning("name_taken", message, `${otherwise} them out of ${configDir}. ${removal}`));
  }
  if (stale.length > 0) {
    const message = `Agents of cs-scientist-plugin are easily taken for ours, and have no guards: ${list(stale)}.`;
    findings.push(warning("leftovers", message, `Move them out of ${configDir}. ${removal}`));
  }
  return findings.length > 0 ? findings : ["Nothing in the config folder shadows our commands or agents."];
}

export function commandNames(installed: string[]): string[] {
  const names = installed.flatMap(
    (path) => path.match(/^(?:skills\/cs-scientist\/)?commands\/([^/]+)\.md$/)?.[1] ?? [],
  );
  return [...new Set([...PLUGIN_COMMANDS, ...names])];
}

function commandPaths(host: Subject["target"]["id"], names: string[]): string[] {
  return names.flatMap((name) => [
    `commands/${name}.md`,
    host === "claude" ? `skills/${name}/SKILL.md` : `command/${name}.md`,
  ]);
}

function agentPaths(host: Subject["target"]["id"]): string[] {
  // Claude Code prefixes a plugin's agents, so their names cannot be taken.
  return host === "claude" ? [] : Object.keys(ROLES).flatMap((name) => [`agents/${name}.md`, `agent/${name}.md`]);
}
