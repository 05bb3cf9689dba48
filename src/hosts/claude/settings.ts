import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The settings file that switches off every hook for a project, if one does. Managed settings are not read. */
export function hooksDisabledBy(project: string, configDir: string): string | null {
  const byPrecedence = [".claude/settings.local.json", ".claude/settings.json", join(configDir, "settings.json")];
  for (const path of byPrecedence.map((name) => resolve(project, name)).filter(existsSync)) {
    const disabled = settingsIn(readFileSync(path, "utf8"))?.disableAllHooks;
    if (typeof disabled === "boolean") return disabled ? path : null;
  }
  return null;
}

function settingsIn(text: string): { disableAllHooks?: unknown } | null {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    // Claude Code skips such a file too.
    return null;
  }
}
