import type { Decision } from "../conversation/vocabulary.ts";

/** What the hook prints for a decision. */
export function outputOf(hookEventName: string, decision: Decision): object {
  const specific = (fields: object): object => ({ hookSpecificOutput: { hookEventName, ...fields } });
  switch (decision.kind) {
    case "pass":
      return {};
    case "approve":
      return specific({ permissionDecision: "allow" });
    case "deny":
      return specific({ permissionDecision: "deny", permissionDecisionReason: decision.reason });
    case "run":
      return specific({
        permissionDecision: "allow",
        updatedInput: { command: decision.command, timeout: decision.timeoutMs },
      });
    case "show":
      if (hookEventName === "SessionStart") return { systemMessage: decision.text };
      return { decision: "block", reason: decision.text };
  }
}
