// As much of opencode 2's plugin interface as is used here. Its own types are in the package @opencode/plugin.

export type Metadata = Record<string, unknown>;
export type Environment = Record<string, string | undefined>;
export type Of<More = unknown> = { sessionID: string } & More;

export interface Model {
  providerID: string;
  id: string;
  variant?: string;
}

/** The last rule that matches decides. */
export interface Rule {
  action: string;
  resource: string;
  effect: "allow" | "ask" | "deny";
}

/** A call that failed has no result. */
export type ToolDone = ToolUse & { result?: { content: string | { text?: string }[] } };

export interface SessionInfo {
  id: string;
  parentID?: string;
  agent?: string;
  model?: Model;
  cost: number;
  metadata?: Metadata;
  /** These come after the agent's rules. */
  permissions?: Rule[];
}

export interface AgentInfo {
  system?: string;
  model?: Model;
  permissions: Rule[];
}

export interface HostError {
  type: string;
  message: string;
  status?: number;
  retryAfterMs?: number;
}

/** One item of a session's history. An `idle` one ends each turn. */
export interface Entry {
  type: string;
  text?: string;
  metadata?: Metadata;
  content?: { type: string; text?: string }[];
  finish?: string;
  outcome?: "succeeded" | "failed" | "interrupted";
  error?: HostError;
}

export interface Prompt {
  text: string;
  files?: unknown[];
  agents?: unknown[];
  skills?: unknown[];
}

/** A message on its way into a session. */
export type Incoming = Of<{ messageID: string; prompt: Prompt; metadata?: Metadata; delivery: string }>;

/** A request on its way to a model. A title's `result` takes the request's place. */
export type Request = Of<{
  system: { type: "text"; text: string }[];
  messages: { metadata?: Metadata }[];
  tools: Record<string, unknown>;
  result?: string;
}>;

export type Retry = Of<{ decision: { retry: boolean; delay?: number } }>;
export type ToolUse = Of<{ tool: string; id: string; input: Record<string, unknown> }>;
export type Evaluation = Of<{ source?: { id: string }; effect: Rule["effect"] }>;

export interface ShellStart {
  command: string;
  env: Environment;
}

export interface BusEvent {
  type: string;
  data: Of<
    Partial<Record<"id" | "requestID" | "inboxID" | "reason" | "reply" | "action", string>> & { resources?: string[] }
  >;
}

export interface Command {
  name: string;
  description?: string;
  execute(input: Of<{ prompt: Prompt; delivery: string }>): Promise<unknown>;
}

type Hook<Events> = <Name extends keyof Events>(name: Name, on: (event: Events[Name]) => unknown) => Promise<unknown>;

export interface Context {
  location: { directory: string; project: { directory: string } };
  agent: { get(input: { agentID: string }): Promise<{ data: AgentInfo }> };
  command: {
    transform(edit: (commands: { add(command: Command): void }) => void): Promise<{ dispose(): Promise<void> }>;
  };
  event: { subscribe(options: { types: string[]; signal: AbortSignal }): AsyncIterable<BusEvent> };
  permission: { hook: Hook<{ evaluate: Evaluation }> };
  shell: { hook: Hook<{ "create.before": ShellStart }> };
  tool: {
    hook: Hook<{ "execute.before": ToolUse; "execute.after": ToolDone }>;
    list(): Promise<{ id: string; execute(input: unknown, context: unknown): Promise<unknown> }[]>;
  };
  session: {
    hook: Hook<{ prompt: Incoming; retry: Retry } & Record<"context" | "compaction" | "generate" | "title", Request>>;
    create(input: Partial<SessionInfo> & { title: string }): Promise<SessionInfo>;
    get(input: Of): Promise<SessionInfo>;
    context(input: Of): Promise<Entry[]>;
    switchModel(input: Of<{ model: Model }>): Promise<unknown>;
    prompt(input: Of<Prompt & { metadata?: Metadata; delivery?: string }>): Promise<unknown>;
    synthetic(
      input: Of<{ text: string; description?: string; metadata?: Metadata; delivery?: string; resume: false }>,
    ): Promise<unknown>;
    interrupt(input: Of<{ resume?: boolean }>): Promise<{ interrupted: boolean }>;
    wait(input: Of): Promise<unknown>;
  };
}
