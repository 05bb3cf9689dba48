/** What a role may do, in host-neutral words. `write` covers only the files that its action names; the others reach as far as the action's `access`. */
export type Capability = "read" | "write" | "edit" | "shell" | "web";

export const CRITIC = "cs-scientist-critic";

export const GUIDE = "cs-scientist-guide";

/** A role's prompt is agents/NAME.md. */
export const ROLES = {
  "question-planner": ["read", "write"],
  "mastery-builder": ["read", "write"],
  "learning-evaluator": ["read", "write"],
  "cs-scientist-dev": ["read", "write", "edit", "shell"],
  "cs-scientist-research": ["read", "write", "shell", "web"],
  "cs-scientist-teach": ["read", "write"],
  "cs-scientist-critic": [],
  "cs-scientist-consultant": [],
  "cs-scientist-defender": [],
  "cs-scientist-arbiter": [],
  "cs-scientist-guide": [],
} as const satisfies Record<string, readonly Capability[]>;

export type Role = keyof typeof ROLES;

export function isToolless(role: Role): boolean {
  return ROLES[role].length === 0;
}
