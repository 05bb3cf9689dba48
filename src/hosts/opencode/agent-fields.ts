import type { Capability } from "../../protocol/roles.ts";

/**
 * opencode's `edit` permission covers write, edit and apply_patch. The plugin puts the user's own rules in place of
 * these, so an `ask` stands only where the plugin has not loaded.
 */
const PERMISSIONS: Record<Capability, Record<string, string>> = {
  read: { read: "allow", glob: "allow", grep: "allow" },
  write: { edit: "allow" },
  edit: { edit: "ask" },
  shell: { bash: "ask" },
  web: { websearch: "ask", webfetch: "ask" },
};

/**
 * The frontmatter of agents/ROLE.md, less its description. The task tool can call a hidden primary agent but does not
 * list it, so the roles cost other conversations nothing.
 */
export function agentFields(capabilities: readonly Capability[]): Record<string, unknown> {
  const granted = Object.entries(PERMISSIONS)
    .filter(([capability]) => capabilities.some((held) => held === capability))
    .flatMap(([, rules]) => Object.entries(rules));
  const outside = granted.length > 0 ? { external_directory: "ask" } : {};
  return { mode: "primary", hidden: true, permission: { "*": "deny", ...Object.fromEntries(granted), ...outside } };
}
