import { commandShell, type Shell } from "../../evidence/shell.ts";
import type { Capability } from "../../protocol/roles.ts";

const TOOLS: Record<Exclude<Capability, "shell">, string[]> = {
  read: ["Read", "Glob", "Grep"],
  write: ["Write", "Edit"],
  edit: ["Write", "Edit"],
  web: ["WebSearch", "WebFetch"],
};

/** Claude Code may have both shell tools. An agent gets the one that reads a command as the runtime will. */
export function toolsFor(capabilities: readonly Capability[], { syntax }: Shell = commandShell()): string[] {
  const tools = { ...TOOLS, shell: [syntax === "powershell" ? "PowerShell" : "Bash"] };
  return [...new Set(capabilities.flatMap((capability) => tools[capability]))];
}
