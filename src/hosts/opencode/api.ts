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
}

export interface UserMessage {
  id: string;
  agent: string;
  model: { providerID: string; modelID: string; variant?: string };
}

export interface HostError {
  name: string;
  data?: { message?: string; statusCode?: number };
}

export interface Message {
  info: { id: string; role: string; sessionID: string; parentID?: string; finish?: string; error?: HostError };
  parts: Part[];
}

export interface SessionInfo {
  id: string;
  title: string;
  parentID?: string;
  agent?: string;
  /** In dollars, for all its turns. */
  cost?: number;
  permission?: { permission: string; pattern: string; action: string }[];
}

export type Args = Record<string, unknown>;

export interface ToolInput {
  tool: string;
  sessionID: string;
}

export interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    /** A session or a message. */
    info?: { id: string; parentID?: string; error?: HostError };
    error?: HostError;
    /** `next` is when a retry is due. */
    status?: { type: string; message?: string; attempt?: number; next?: number };
    /** A permission prompt has these three, and its reply the two after them. */
    id?: string;
    permission?: string;
    patterns?: string[];
    requestID?: string;
    reply?: string;
  };
}

export type Rule = string | Record<string, string>;

export interface Config {
  command?: Record<string, { description: string; template: string }>;
  agent?: Record<string, { prompt?: string; hidden?: boolean; permission?: Record<string, Rule> }>;
  permission?: Record<string, Rule>;
}

/** The client does not throw on an error status. */
type Call<Request, Data = unknown> = (request: Request) => Promise<{ data?: Data; error?: HostError }>;
type About = { path: { id: string }; body?: object };

export interface Context {
  directory: string;
  /** The git root, or with no git the root of the file system. */
  worktree: string;
  client: {
    session: {
      create: Call<{ body: object }, SessionInfo>;
      get: Call<About, SessionInfo>;
      update: Call<About>;
      messages: Call<About & { query: { limit: number } }, Message[]>;
      prompt: Call<About, Message>;
      abort: Call<About>;
    };
    tui: { showToast: Call<{ body: { message: string; variant: string; duration: number } }> };
    /** For the server's routes that have no method here. */
    _client: Record<"patch" | "post" | "delete", Call<{ url: string; body?: object }>>;
  };
}
