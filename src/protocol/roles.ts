import roles from "../../agents/roles.json" with { type: "json" };

/** What a role may do, in host-neutral words. `write` covers only the files that its action names; the others reach as far as the action's `access`. */
export type Capability = "read" | "write" | "edit" | "shell" | "web";

export const CRITIC = "cs-scientist-critic";

export const GUIDE = "cs-scientist-guide";

/** The agent of a step that names no role. Each action grants it what the step's `tools` say. */
export const WORKER = "cs-scientist-worker";

/** The most that each installed agent may do. Its prompt is agents/NAME.md. */
export const ROLES = roles as Record<Role, readonly Capability[]>;

export type Role = string;

export function isToolless(role: Role): boolean {
  return ROLES[role]?.length === 0;
}
