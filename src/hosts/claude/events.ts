import { resolve } from "node:path";
import { asText } from "../../protocol/text.ts";
import { isPromptSkill, isRuntimeCommand } from "../conversation/command-names.ts";
import { isWithheld, parseTrigger } from "../conversation/triggers/parse.ts";
import type { Agent, HostEvent, ToolCall } from "../conversation/vocabulary.ts";
import { type Payload, PREFIX, unwrapPastes } from "./payload.ts";

/** UserPromptSubmit also carries slash commands, and text that the host wraps in a tag, such as an agent's last words. */
const NOT_TYPED_TEXT = /^\s*(?:\/[\w:-]+(?:\s|$)|<(?:[a-z]+(?:-[a-z]+)+|channel)[\s>])|\[Subagent hand-back\]/;

/** Null for a payload that means nothing to the runtime. */
export function eventOf(payload: Payload): HostEvent | null {
  const agent = payload.agent_id ? agentOf(payload.agent_id, payload.agent_type) : null;
  switch (payload.hook_event_name) {
    case "UserPromptExpansion": {
      const name = ours(payload.command_name);
      if (!isRuntimeCommand(name)) return isPromptSkill(name) ? { kind: "skill", name } : null;
      return { kind: "command", name, text: unwrapPastes(payload.command_args ?? "") };
    }
    case "UserPromptSubmit": {
      if (agent || !payload.prompt) return null;
      const typed = unwrapPastes(payload.prompt);
      const isTyped = ["user", "sdk", undefined].includes(payload.source) && !NOT_TYPED_TEXT.test(payload.prompt);
      // A question may quote the host's own markers, and must still be withheld.
      if (!isTyped && !isWithheld(parseTrigger(typed))) return null;
      return { kind: "message", text: typed };
    }
    case "SessionStart":
      return agent || payload.source === "compact" ? null : { kind: "restarted" };
    case "SessionEnd":
      return agent ? null : { kind: "closed" };
    case "PreToolUse":
      return { kind: "tool", agent, call: callOf(payload) };
    default:
      return null;
  }
}

function callOf({ tool_name, tool_input: input = {}, cwd }: Payload): ToolCall {
  const paths = [resolve(cwd, asText(input.file_path ?? input.notebook_path ?? input.path))];
  switch (tool_name) {
    case "Bash":
    case "PowerShell":
      return { kind: "shell", command: asText(input.command) };
    case "Read":
    case "Grep":
      return { kind: "read", paths };
    case "Write":
    case "Edit":
    case "NotebookEdit":
      return { kind: "write", paths };
    case "WebSearch":
    case "WebFetch":
      return { kind: "web" };
    case "Agent":
      return { kind: "dispatch", role: ours(input.subagent_type) };
    case "SendMessage":
      return { kind: "resume", instance: asText(input.to) };
    case "AskUserQuestion":
      return { kind: "ask" };
    // The mod stops an agent with the first of these.
    case "TaskStop":
    case "ToolSearch":
    case "SubagentHandback":
      return { kind: "inert" };
    default:
      return { kind: "other" };
  }
}

function agentOf(instance: string, type: unknown): Agent {
  return { instance, role: ours(type) };
}

function ours(name: unknown): string | null {
  return asText(name).startsWith(PREFIX) ? asText(name).slice(PREFIX.length) : null;
}
