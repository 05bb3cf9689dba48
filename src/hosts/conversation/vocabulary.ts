// What a host's adapter and the host-neutral rules say to each other. All of it is plain data.
import type { AgentReturn } from "../headless/agent.ts";
import type { CommandName } from "./command-names.ts";

/** The conversation that an event comes from. */
export interface Host {
  /** Names the host in bindings and the journal. */
  name: string;
  conversation: string;
  cwd: string;
  stateDir: string;
  /** The shell words that start the installed copy, where the bare `cs-scientist` might be another or none. */
  launcher?: string;
  /** The host's process. The loop ends with it. */
  pid?: number;
  /** The person's environment, where that is not the one of the host's process. */
  env?: Record<string, string | undefined>;
  /** The host cannot run agents for the runtime, so the loop starts them as a headless run does. */
  headlessAgents?: boolean;
  /** The person has told the host to change nothing. */
  planMode?: boolean;
  /** The host's own shell is in a sandbox, and the runtime's commands are not. */
  sandboxed?: boolean;
}

/** A sub-agent. `role` is null for one that is not ours. */
export interface Agent {
  instance: string;
  role: string | null;
}

export type ToolCall =
  | { kind: "shell"; command: string }
  /** Paths are absolute. */
  | { kind: "read" | "write"; paths: string[] }
  /** Starts a new agent. */
  | { kind: "dispatch"; role: string | null }
  | { kind: "resume"; instance: string }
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
  /** The conversation goes on in a new process, so no agent of the old one is alive. */
  | { kind: "restarted" }
  /** The conversation is closed or cleared. */
  | { kind: "closed" }
  /** A tool is about to run. `agent` is null for the conversation's own model. */
  | { kind: "tool"; agent: Agent | null; call: ToolCall };

export type EventOf<Kind extends HostEvent["kind"]> = Extract<HostEvent, { kind: Kind }>;

export type Decision =
  /** No opinion: the user's own permission settings apply, or their message goes to the model. */
  | { kind: "pass" }
  | { kind: "approve" }
  | { kind: "deny"; reason: string }
  /** Replaces the whole of a shell call's input. */
  | { kind: "run"; command: string; timeoutMs: number }
  /**
   * Answers the person with no model call; the text may be empty. The loop may be at work afterwards, so the adapter
   * goes on to `serve` it. `withheld`: their message must stay out of every later call too.
   */
  | { kind: "show"; text: string; withheld?: true };

export const PASS: Decision = { kind: "pass" };
export const APPROVE: Decision = { kind: "approve" };
export const deny = (reason: string): Decision => ({ kind: "deny", reason });
export const show = (text: string): Decision => ({ kind: "show", text });
/** The same decision, with more for the person to read. */
export const alsoShow = (decision: Decision, lines: string[]): Decision =>
  decision.kind === "show" ? { ...decision, text: [decision.text, ...lines].join("\n") } : decision;
export const withhold = (text: string): Decision => ({ kind: "show", text, withheld: true });

/** One call of one agent. The host has the role's prompt as an agent of its own. */
export interface Call {
  id: string;
  role: string;
  /** A few words for the host's list of agents. */
  label: string;
  prompt: string;
  /** Null leaves the choice to the host. */
  model: string | null;
  /** The instance to continue; null asks for a new one. */
  resume: string | null;
}

/** What the loop wants of the host: to call an agent or stop it, to ask the person, or to show a line. */
export type Order =
  | ({ kind: "call" } & Call)
  | { kind: "stop"; id: string }
  /** The person's next message answers it. No host lets a plugin open a dialog and close it again. */
  | { kind: "ask"; id: string; text: string }
  | { kind: "show"; text: string };

/** How a call ended. `unusable`: no call can work until the person acts, or until `resetsAt`; the session pauses. */
export type CallEnd = AgentReturn | { kind: "unusable"; reason: string; advice: string; resetsAt?: number };

/** What the host says of a call. `waiting`: it is held up at a permission prompt, or no longer. */
export type Report = { kind: "started"; instance: string } | { kind: "waiting"; waiting: boolean } | CallEnd;

/** The runtime knows why it stopped an agent, and that need not pause the session. */
export const STOPPED: AgentReturn = { kind: "failed", detail: "It was stopped." };
