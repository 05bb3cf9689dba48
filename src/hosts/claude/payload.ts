/** The fields of Claude Code's hook input that the adapter reads. */
export interface Payload {
  hook_event_name: string;
  session_id: string;
  transcript_path?: string;
  cwd: string;
  /** Set only inside a sub-agent. */
  agent_id?: string;
  agent_type?: string;
  source?: string;
  prompt?: string;
  command_name?: string;
  command_args?: string;
  tool_name?: string;
  tool_use_id?: string;
  tool_input?: Record<string, unknown>;
  tool_response?: ToolResponse;
  last_assistant_message?: string;
  /** The lines of a message that are about to be drawn, and whether they are its last. */
  delta?: string;
  final?: boolean;
  background_tasks?: { id: string; type: string; status: string }[];
}

interface ToolResponse {
  agentId?: string;
  success?: boolean;
  questions?: { question: string; options: { label: string }[] }[];
  answers?: Record<string, string>;
}

/** Claude Code puts the plugin's name before those of its agents and commands. */
export const PREFIX = "cs-scientist:";
