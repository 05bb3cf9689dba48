import { posix, win32 } from "node:path";
import { shellWord } from "../../protocol/text.ts";

/**
 * The words that start the installed copy in the shell of `tool`. The bare name would not do: Claude Code leaves the
 * plugin's bin/ off PATH when its path holds a quote, and puts it after a global copy, which may be another version.
 */
export function launcherOf(pluginDir: string, tool: string | undefined, platform: NodeJS.Platform): string {
  if (platform !== "win32") return shellWord(posix.join(pluginDir, "bin/cs-scientist"));
  if (tool !== "PowerShell") return shellWord(win32.join(pluginDir, "bin/cs-scientist").replaceAll("\\", "/"));
  // Not through the .cmd file, where cmd would read the & and % of a URL. PowerShell takes typographic quotes for plain ones.
  const words = [process.execPath, win32.join(pluginDir, "dist/start.cjs")];
  return `& ${words.map((word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`).join(" ")}`;
}
