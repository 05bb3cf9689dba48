import { resolve } from "node:path";
import { asText } from "../../protocol/text.ts";
import { isPromptSkill, isRuntimeCommand } from "../conversation/command-names.ts";
import { isWithheld, parseTrigger } from "../conversation/triggers/parse.ts";
import type { Agent, HostEvent, ToolCall } from "../conversation/vocabulary.ts";
import { type Payload, PREFIX } from "./payload.ts";

/** UserPromptSubmit also carries slash commands, and text that the host wraps in a tag, such as an agent's last words. */
const NOT_TYPED_TEXT = /^\s*(?:\/[\w:-]+(?:\s|$)|<(?:[a-z]+(?:-[a-z]+)+|channel)[\s>])|\[Subagent hand-back\]/;

/** The terminal UI wraps a long paste in this, with blank lines before it. */
const PASTE = /\n{0,2}<pasted_content id="(\w+)">\n(.*?)\n?<\/pasted_content id="\1">\n?/gs;

/** Null for a payload that means nothing to the relay rules. */
export function eventOf(payload: Payload): HostEvent | null {
  const agent = payload.agent_id ? agentOf(payload.agent_id, payload.agent_type) : null;
  const lastMessage = payload.last_assistant_message ?? "";
  switch (payload.hook_event_name) {
    case "UserPromptExpansion": {
      const name = ours(payload.command_name);
      if (!isRuntimeCommand(name)) return isPromptSkill(name) ? { kind: "skill", name } : null;
      return { kind: "command", name, text: unwrapPastes(payload.command_args ?? "") };
    }
    case "UserPromptSubmit": {
      if (agent || !payload.prompt) return null;
      const typed = unwrapPastes(payload.prompt);
      // A question may quote the host's own markers, and must still be withheld.
      if (NOT_TYPED_TEXT.test(payload.prompt) && !isWithheld(parseTrigger(typed))) return null;
      return { kind: "message", text: typed };
    }
    case "MessageDisplay":
      return payload.final && !agent ? { kind: "speaking", text: payload.delta } : null;
    case "SessionStart":
      return agent ? null : { kind: payload.source === "compact" ? "compacted" : "restarted" };
    case "SessionEnd":
      return agent ? null : { kind: "closed" };
    case "PreToolUse":
      return { kind: "tool", agent, call: callOf(payload) };
    case "PostToolUse":
      return agent ? null : afterTool(payload);
    case "PostToolUseFailure":
      return { kind: "call_failed", call: asText(payload.tool_use_id), lost: false };
    case "SubagentStart":
      return agent && { kind: "agent_started", agent };
    case "SubagentStop":
      return agent && { kind: "agent_finished", agent, reply: lastMessage };
    case "StopFailure":
      return agent && { kind: "agent_failed", instance: agent.instance };
    case "Stop": {
      const tasks = payload.background_tasks ?? [];
      return {
        kind: "stop",
        working: tasks.filter(({ type }) => type === "subagent").map(({ id }) => id),
        lastMessage,
      };
    }
    default:
      return null;
  }
}

function callOf({ tool_name, tool_use_id, tool_input: input = {}, cwd }: Payload): ToolCall {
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
      return {
        kind: "dispatch",
        call: asText(tool_use_id),
        role: ours(input.subagent_type),
        prompt: asText(input.prompt),
      };
    case "SendMessage":
      return { kind: "resume", call: asText(tool_use_id), instance: asText(input.to) };
    case "AskUserQuestion":
      return { kind: "ask" };
    case "ToolSearch":
    case "SubagentHandback":
      return { kind: "inert" };
    default:
      return { kind: "other" };
  }
}

function afterTool({ tool_name, tool_use_id, tool_input, tool_response: response = {} }: Payload): HostEvent | null {
  const call = asText(tool_use_id);
  if (tool_name === "Agent" && response.agentId) {
    return { kind: "agent_started", agent: agentOf(response.agentId, tool_input?.subagent_type), call };
  }
  if (tool_name === "SendMessage" && response.success === false) return { kind: "call_failed", call, lost: true };
  const asked = tool_name === "AskUserQuestion" ? response.questions?.[0] : undefined;
  const answer = asked && response.answers?.[asked.question];
  if (!asked || !answer) return null;
  const question = { text: asked.question, options: asked.options.map(({ label }) => label) };
  return { kind: "answered", question, answer };
}

function unwrapPastes(typed: string): string {
  return typed.replace(PASTE, (whole, _id, pasted, at) => {
    return `${at > 0 ? "\n" : ""}${pasted}${at + whole.length < typed.length ? "\n" : ""}`;
  });
}

function agentOf(instance: string, type: unknown): Agent {
  return { instance, role: ours(type) };
}

function ours(name: unknown): string | null {
  return asText(name).startsWith(PREFIX) ? asText(name).slice(PREFIX.length) : null;
}
