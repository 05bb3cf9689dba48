// The part of Claude Code's API for mods that this one uses, as of 2.1.358.

export interface Engine {
  agent: {
    list(): Promise<{ id: string; spawnedBy?: string; taskStatus: string }[]>;
    spawn(args: {
      subagentType: string;
      prompt: string;
      description: string;
      model?: string;
    }): Promise<{ agentId?: string; deny?: string }>;
  };
  clock: { after(ms: number, work: () => unknown): unknown; sleep(ms: number): Promise<void> };
  env: { set(name: string, value: string | undefined): Promise<unknown> };
  fs: { exists(path: string): Promise<boolean> };
  process: {
    run(
      argv: string[],
      init: { stdin: string; env: Record<string, string>; timeoutMs: number },
    ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
    hookEnv(): Promise<Record<string, string>>;
  };
  prompt: { fill(args: { text: string }): Promise<unknown> };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    surfaces(): Promise<string[]>;
    append(args: { message: { type: "system"; name: string; content: object[] } }): Promise<unknown>;
    messages(args: { agentId: string; last: number }): Promise<{ role: string; text: string }[] | { deny: string }>;
    send(args: { to: { agentId: string }; text: string }): Promise<{ isDelivered: boolean; reason?: string }>;
  };
  state: {
    get(ref: { plugin: "engine"; key: "mode" }): Promise<{ value?: string }>;
    get(ref: { plugin: "cs-scientist"; key: "calls" }): Promise<{ value?: string[] | null }>;
    set(ref: { plugin: "cs-scientist"; key: "calls" }, value: string[] | null): Promise<unknown>;
  };
  tool: { call(args: { tool: "TaskStop"; task_id: string }): Promise<unknown> };
  ui: {
    log(text: string): void;
    resolve(event: object): Record<"Box" | "Text", (props: object) => object>;
    status(text: string | undefined): void;
  };
}

export interface ToolUse {
  tool: string;
  agentId?: string;
  message?: string;
  file_path?: string;
  command?: string;
}

export interface ToolResult {
  deny?: string;
  isError?: boolean;
  text?: string;
}

export interface TurnEnd {
  agentId?: string;
  answer: string;
  reason: "answer" | "aborted" | "refusal" | "error";
}

interface Events {
  "command.run": { command: string; args: string; origin: { kind: string } };
  "prompt.submit": { text: string; command?: object; origin: { kind: string } };
  "prompt.change": { text: string; origin: { kind: string } };
  "ui.render": { props: { text: string } };
  "session.start": object;
  "session.end": { sessionId: string };
  "session.state": { waitingFor?: string };
  "tool.call": ToolUse;
  "turn.complete": TurnEnd;
  "agent.report": { agentId: string };
}

type Next<Event> = ((event: Event) => Promise<ToolResult & { review?: string; warning?: string }>) & {
  signal: AbortSignal;
};
type Hook<Event> = ($: Engine, event: Event, next: Next<Event>) => Promise<object>;

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Events[Name]>): void;
  <Name extends keyof Events>(name: Name, matcher: object, hook: Hook<Events[Name]>): void;
}
