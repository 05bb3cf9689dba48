import type { CommandName } from "./command-names.ts";

/** The conversation that an event comes from. */
export interface Host {
  /** Names the host in bindings and the journal, and picks the wording in templates/relay/NAME/. */
  name: string;
  conversation: string;
  cwd: string;
  stateDir: string;
  /** The shell words that start the installed copy, where the bare `cs-scientist` might be another or none. */
  launcher?: string;
  pid?: number;
  /** The longest text that the host itself shows the person whole; 0 if it has no display. */
  displayLimit: number;
  /** A question may be drawn at a `speaking` event. */
  speaks?: boolean;
  /** The tool call that started an agent, for a host whose report of that can come after the agent's own events. */
  callThatStarted?(instance: string): string | undefined;
}

/** A sub-agent. `role` is null for one that is not ours. */
export interface Agent {
  instance: string;
  role: string | null;
}

export interface Question {
  text: string;
  options: string[];
}

export type ToolCall =
  | { kind: "shell"; command: string }
  /** Paths are absolute. */
  | { kind: "read" | "write"; paths: string[] }
  /** Starts a new agent. `call` is the host's id for this tool call. */
  | { kind: "dispatch"; call: string; role: string | null; prompt: string }
  | { kind: "resume"; call: string; instance: string }
  | { kind: "ask" }
  /** The host's own search or fetch. */
  | { kind: "web" }
  /** Part of the host's own machinery, with no effect outside it: loading another tool's definition, say. */
  | { kind: "inert" }
  | { kind: "other" };

export type HostEvent =
  | { kind: "command"; name: CommandName; text: string }
  /** A skill that is a prompt for the conversation's model. */
  | { kind: "skill"; name: string }
  /** Typed by the person. Never text that a model or the host wrote. */
  | { kind: "message"; text: string }
  /** The host is drawing the end of a message of the relay's, and draws a `show` after it. No model reads that. */
  | { kind: "speaking"; text?: string }
  | { kind: "compacted" }
  /** The conversation goes on in a new process, so no agent of the old one is alive. */
  | { kind: "restarted" }
  | { kind: "closed" }
  /** A tool is about to run. `agent` is null for the relay. */
  | { kind: "tool"; agent: Agent | null; call: ToolCall }
  | { kind: "agent_started"; agent: Agent; call?: string }
  | { kind: "agent_finished"; agent: Agent; reply: string }
  | { kind: "agent_failed"; instance: string }
  /** A dispatch or resume that the host could not carry out. `lost`: it does not know the instance. */
  | { kind: "call_failed"; call: string; lost: boolean }
  /** `question` is what the person saw. */
  | { kind: "answered"; question: Question; answer: string }
  /**
   * The relay is ending its turn. `working` lists the instances that are still alive. A `rehearsal` is for a host that
   * must act before it knows whether the turn ends: it gets the same ruling, and the binding stays as it is.
   */
  | { kind: "stop"; working: string[]; lastMessage: string; rehearsal?: boolean };

export type EventOf<Kind extends HostEvent["kind"]> = Extract<HostEvent, { kind: Kind }>;

interface Sending {
  role: string;
  label: string;
  prompt: string;
  /** For a host that can end an agent itself. */
  timeoutMs: number;
}

export type Decision =
  /** No opinion: the user's own permission settings apply. */
  | { kind: "pass" }
  | { kind: "approve" }
  | { kind: "deny"; reason: string }
  /** These four replace the whole of a tool call's input. `alone`: no other action is due beside it. */
  | { kind: "run"; command: string; timeoutMs: number }
  | ({ kind: "dispatch"; model: string | null; alone: boolean } & Sending)
  | ({ kind: "resume"; instance: string } & Sending)
  | { kind: "ask"; question: Question }
  /** Answers the person with no model call. `withheld`: their message must stay out of every later call too. */
  | { kind: "show"; text: string; withheld?: true }
  /** Adds to what the relay reads next. */
  | { kind: "inform"; text: string }
  /** Refuses the end of the relay's turn. */
  | { kind: "nudge"; text: string };

export interface Ruling {
  decision: Decision;
  /** For the person, by the host's own display. */
  notices: string[];
}

export const PASS: Decision = { kind: "pass" };
export const APPROVE: Decision = { kind: "approve" };
export const deny = (reason: string): Decision => ({ kind: "deny", reason });
export const show = (text: string): Decision => ({ kind: "show", text });
export const withhold = (text: string): Decision => ({ kind: "show", text, withheld: true });
export const inform = (text: string): Decision => ({ kind: "inform", text });
