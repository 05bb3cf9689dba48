/** What a role may do, in host-neutral words. `write` always means only the files that its action names. */
export type Capability = "read" | "write";

export const RELAY = "cs-scientist";

/** Every role but the relay. Its prompt is agents/NAME.md. */
export const ROLES = {
  "question-planner": ["read", "write"],
  "mastery-builder": ["read", "write"],
  "learning-evaluator": ["read", "write"],
  "cs-scientist-critic": [],
  "cs-scientist-consultant": [],
} as const satisfies Record<string, readonly Capability[]>;

export type Role = keyof typeof ROLES;

export function isToolless(role: Role): boolean {
  return ROLES[role].length === 0;
}
