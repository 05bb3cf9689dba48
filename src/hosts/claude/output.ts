import type { Decision, Host, Ruling } from "../conversation/vocabulary.ts";
import { keepNotation } from "./markdown.ts";
import { PREFIX } from "./payload.ts";

/** The Agent tool takes a family's name and no model id. */
const MODEL_FAMILY = /sonnet|opus|haiku|fable/;
const PUT_BACK = "Claude Code has put your message back in the input box. Ctrl+C clears it.";

/** What the hook prints for a ruling. `drawn` is the part of a message that the host was about to draw. */
export function outputOf(hookEventName: string, host: Host, { decision, notices }: Ruling, drawn = ""): object {
  const shown = notices.length > 0 ? { systemMessage: notices.join("\n") } : {};
  if (decision.kind === "pass") return shown;
  if (decision.kind === "show" && hookEventName === "MessageDisplay") {
    return { hookSpecificOutput: { hookEventName, displayContent: afterWords(drawn, keepNotation(decision.text)) } };
  }
  // Only a block keeps the message out of the history: one that is stopped goes to the model with the next.
  if (decision.kind === "show" && decision.withheld) {
    const hookSpecificOutput = { hookEventName, suppressOriginalPrompt: true };
    const reason = host.displayLimit > 0 ? `${decision.text}\n${PUT_BACK}` : decision.text;
    return { ...shown, decision: "block", reason, hookSpecificOutput };
  }
  // The terminal UI puts a blocked message back in the input box, where it would run into the person's next one.
  if (decision.kind === "show" && hookEventName === "UserPromptSubmit" && host.displayLimit > 0) {
    return { ...shown, continue: false, stopReason: decision.text };
  }
  if (decision.kind === "show" || decision.kind === "nudge") {
    return { ...shown, decision: "block", reason: decision.text };
  }
  return { ...shown, hookSpecificOutput: { hookEventName, ...specific(decision, host) } };
}

function specific(decision: Exclude<Decision, { kind: "pass" | "show" | "nudge" }>, host: Host): object {
  switch (decision.kind) {
    case "inform":
      return { additionalContext: decision.text };
    case "deny":
      return { permissionDecision: "deny", permissionDecisionReason: decision.reason };
    case "approve":
      return { permissionDecision: "allow" };
    case "run":
      return { permissionDecision: "allow", updatedInput: { command: decision.command, timeout: decision.timeoutMs } };
    case "dispatch":
      return {
        updatedInput: {
          subagent_type: PREFIX + decision.role,
          description: decision.label,
          prompt: decision.prompt,
          model: decision.model?.match(MODEL_FAMILY)?.[0],
          // With nobody watching, waiting for the agent saves the relay a turn.
          run_in_background: decision.alone && host.displayLimit === 0 ? false : undefined,
        },
      };
    case "resume":
      return { updatedInput: { to: decision.instance, summary: decision.label, message: decision.prompt } };
    case "ask": {
      const options = decision.question.options.map((label) => ({ label, description: "" }));
      const question = { question: decision.question.text, header: "cs-scientist", options, multiSelect: false };
      return { permissionDecision: "ask", updatedInput: { questions: [question] } };
    }
  }
}
