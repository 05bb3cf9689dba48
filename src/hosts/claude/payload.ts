import type { HostEvent, Report } from "../conversation/vocabulary.ts";

/** The fields of Claude Code's hook input that the adapter reads, and the one in which the mod sends its requests. */
export interface Payload {
  hook_event_name: string;
  session_id: string;
  cwd: string;
  transcript_path?: string;
  permission_mode?: string;
  /** Set only inside a sub-agent. */
  agent_id?: string;
  agent_type?: string;
  source?: string;
  prompt?: string;
  command_name?: string;
  command_args?: string;
  tool_name?: string;
  tool_input?: Record<string, unknown>;
  mod_request?: ModRequest;
}

export type ModRequest =
  { kind: "take" } | { kind: "report"; id: string; report: Report } | { kind: "decide"; event: HostEvent };

/** Claude Code puts the plugin's name before those of its agents and commands. */
export const PREFIX = "cs-scientist:";

/** Begins the name of a file of text that the fallback has yet to show. */
export const NEWS = "cs-scientist-news-";

export const CLOSED = "The session's work was stopped with the conversation. Type /cs-scientist resume to go on.";

/** The terminal UI wraps a long paste in this, with blank lines before it. */
const PASTE = /\n{0,2}<pasted_content id="(\w+)">\n(.*?)\n?<\/pasted_content id="\1">\n?/gs;

export function unwrapPastes(typed: string): string {
  return typed.replace(PASTE, (whole, _id, pasted, at) => {
    return `${at > 0 ? "\n" : ""}${pasted}${at + whole.length < typed.length ? "\n" : ""}`;
  });
}
