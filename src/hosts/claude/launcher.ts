import { posix, win32 } from "node:path";
import { shellWord } from "../../protocol/text.ts";

/**
 * The words that start the installed copy in the shell of `tool`. The bare name would not do: Claude Code leaves the
 * plugin's bin/ off PATH when its path holds a quote, and puts it after a global copy, which may be another version.
 */
export function launcherOf(pluginDir: string, tool: string | undefined, platform: NodeJS.Platform): string {
  if (platform !== "win32") return shellWord(posix.join(pluginDir, "bin/cs-scientist"));
  const path = win32.join(pluginDir, "bin/cs-scientist");
  // PowerShell takes typographic quotes for plain ones.
  return tool === "PowerShell" ? `& '${path.replace(/['‘’‚‛]/g, "$&$&")}.cmd'` : shellWord(path.replaceAll("\\", "/"));
}
