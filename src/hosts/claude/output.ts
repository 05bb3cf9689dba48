import type { Decision } from "../conversation/vocabulary.ts";

const PUT_BACK = "Claude Code has put your message back in the input box. Ctrl+C clears it.";

/** What the hook prints for a decision. */
export function outputOf(hookEventName: string, decision: Decision, isTypedOnScreen = false): object {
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
    case "show": {
      const { text, withheld } = decision;
      if (hookEventName === "SessionStart") return { systemMessage: text };
      const isPutBack = isTypedOnScreen && hookEventName === "UserPromptSubmit";
      // A blocked message would run into the person's next one. But only a block keeps it from the model for good.
      if (isPutBack && !withheld) return { continue: false, stopReason: text };
      // While the model is at work, only the last line of the reason is shown.
      const reason = isPutBack ? `${text.replaceAll("\n", " ")} ${PUT_BACK}` : text;
      return { decision: "block", reason, ...specific({ suppressOriginalPrompt: true }) };
    }
  }
}
