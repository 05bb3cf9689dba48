// The parts of opencode's plugin interface that the adapter uses. Its own package must not be imported at run time.

export interface Part {
  id?: string;
  type: string;
  sessionID?: string;
  messageID?: string;
  text?: string;
  /** For the model and not the person. */
  synthetic?: boolean;
  /** For the person and not the model. */
  ignored?: boolean;
  metadata?: Record<string, unknown>;
  time?: { start: number; end: number };
  tool?: string;
  callID?: string;
  state?: { status: string };
  reason?: string;
}

export interface UserMessage {
  id: string;
  agent: string;
  model: { providerID: string; modelID: string; variant?: string };
}

export interface Message {
  info: { role: string; sessionID: string };
  parts: Part[];
}

export type Args = Record<string, unknown>;

export interface ToolInput {
  tool: string;
  sessionID: string;
  callID: string;
  args?: Args;
}

export interface ToolOutput {
  output: string;
  metadata?: { answers?: string[][] };
}

export interface BusEvent {
  type: string;
  properties: { sessionID?: string; part?: Part; error?: { name: string }; status?: { type: string } };
}

export type Rule = string | Record<string, string>;

export interface Config {
  command?: Record<string, { description: string; template: string }>;
  agent?: Record<string, { prompt?: string; hidden?: boolean; permission?: Record<string, Rule> }>;
  permission?: Record<string, Rule>;
}

type Call<Data = unknown> = (request: { path: { id: string }; body?: object }) => Promise<{ data?: Data }>;

export interface Context {
  directory: string;
  client: {
    session: { get: Call<{ parentID?: string }>; prompt: Call; promptAsync: Call; abort: Call };
  };
}
