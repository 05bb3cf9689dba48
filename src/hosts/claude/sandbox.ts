import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { orNull } from "../../protocol/or-null.ts";
import { findRoot } from "../../store/project.ts";
import { type CommandLine, commandLineOf, sandboxByFlag } from "./flags.ts";
import { settingsIn, userFolder } from "./settings.ts";

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** The folders that hold the organisation's settings and the user's. */
export interface SettingsFolders {
  managed: string;
  user: string;
}

/**
 * Whether its flags or the settings files turn on the sandbox of a Claude Code that was started in `cwd`. What it gets
 * from a server or a device profile cannot be read here.
 */
export function isSandboxed(
  cwd: string,
  line: CommandLine,
  { managed, user }: SettingsFolders = usualFolders(),
): boolean {
  const managedFiles = [
    ...fragmentsIn(join(managed, "managed-settings.d")).reverse(),
    join(managed, "managed-settings.json"),
  ];
  const ownFiles = [
    join(findRoot(cwd), ".claude", "settings.local.json"),
    join(cwd, ".claude", "settings.local.json"),
    join(cwd, ".claude", "settings.json"),
    join(user, "settings.json"),
  ];
  const enabledIn = (path: string) => settingsIn(path)?.sandbox?.enabled;
  const byPrecedence = [
    ...managedFiles.map(enabledIn),
    sandboxByFlag(line, "--managed-settings"),
    sandboxByFlag(line, "--settings"),
    ...ownFiles.map(enabledIn),
  ];
  return byPrecedence.find((enabled) => typeof enabled === "boolean") === true;
}

/** Only Linux gives the values of a command line's flags. */
export function commandLineFor(pid: number | undefined): CommandLine {
  return pid && existsSync(`/proc/${pid}/cwd`) ? commandLineOf(pid) : { words: [], cwd: null };
}

function usualFolders(): SettingsFolders {
  return { managed: MANAGED[process.platform] ?? "/etc/claude-code", user: userFolder() };
}

function fragmentsIn(folder: string): string[] {
  const names = (orNull(() => readdirSync(folder)) ?? []).filter((name) => /^[^.].*\.json$/.test(name));
  return names.sort().map((name) => join(folder, name));
}
