import type { Capability } from "../../protocol/roles.ts";

const TOOLS: Record<Capability, string[]> = {
  read: ["Read", "Glob", "Grep"],
  write: ["Write", "Edit"],
  edit: ["Write", "Edit"],
  shell: ["Bash"],
  web: ["WebSearch", "WebFetch"],
};

export function toolsFor(capabilities: readonly Capability[]): string[] {
  return [...new Set(capabilities.flatMap((capability) => TOOLS[capability]))];
}
