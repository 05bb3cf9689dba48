import type { Capability } from "../../protocol/roles.ts";

/** opencode's `edit` permission covers write, edit and apply_patch. */
const PERMISSIONS: Record<Capability, string[]> = { read: ["read", "glob", "grep"], write: ["edit"] };

/**
 * The frontmatter of agents/ROLE.md, less its description. The task tool can call a hidden primary agent but does not
 * list it, so the roles cost other conversations nothing.
 */
export function agentFields(capabilities: readonly Capability[]): Record<string, unknown> {
  const allowed = capabilities.flatMap((capability) => PERMISSIONS[capability]).map((name) => [name, "allow"]);
  const outside = allowed.length > 0 ? { external_directory: "ask" } : {};
  return { mode: "primary", hidden: true, permission: { "*": "deny", ...Object.fromEntries(allowed), ...outside } };
}
