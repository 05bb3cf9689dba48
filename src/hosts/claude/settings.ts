// Claude Code's settings, as far as they concern its agents.
import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { orNull, parseJson } from "../../protocol/or-null.ts";

export interface Settings {
  permissions?: { deny?: unknown[]; ask?: unknown[] };
  sandbox?: { enabled?: unknown };
  hooks?: object;
  disableAllHooks?: unknown;
}

export function userFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
}

/**
 * The settings file that switches off every hook for a project, if one does. It throws for one that cannot be read.
 * Managed settings are not read.
 */
export function hooksDisabledBy(project: string, configDir = userFolder()): string | null {
  const byPrecedence = [".claude/settings.local.json", ".claude/settings.json", join(configDir, "settings.json")];
  for (const path of byPrecedence.map((name) => resolve(project, name)).filter(existsSync)) {
    const disabled = parseJson<Settings>(readFileSync(path, "utf8"))?.disableAllHooks;
    if (typeof disabled === "boolean") return disabled ? path : null;
  }
  return null;
}

/** Takes a path or the JSON itself, as `--settings` does. Null if they cannot be read: Claude Code skips those too. */
export function settingsIn(value: string, cwd = "."): Settings | null {
  if (value.trimStart().startsWith("{")) return parseJson(value);
  const path = resolve(cwd, value);
  // A pipe, as from `<(…)`, has been read already.
  return orNull(() => (statSync(path).isFile() ? parseJson<Settings>(readFileSync(path, "utf8")) : null));
}
