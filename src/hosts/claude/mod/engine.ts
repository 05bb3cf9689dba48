// The part of Claude Code's API for mods that this one uses, as of 2.1.358.

export interface Engine {
  agent: {
    spawn(args: {
      subagentType: string;
      prompt: string;
      description: string;
      model?: string;
    }): Promise<{ agentId?: string; deny?: string }>;
  };
  fs: { exists(path: string): Promise<boolean> };
  process: {
    run(
      argv: string[],
      init: { stdin: string; env: Record<string, string>; timeoutMs: number },
    ): Promise<{ exitCode: number; stdout: string; stderr: string }>;
    hookEnv(): Promise<Record<string, string>>;
  };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    surfaces(): Promise<string[]>;
    send(args: { to: { agentId: string }; text: string }): Promise<{ isDelivered: boolean; reason?: string }>;
  };
  state: { get(ref: { plugin: "engine"; key: "mode" }): Promise<{ value?: string }> };
  tool: { call(args: { tool: "TaskStop"; task_id: string }): Promise<unknown> };
  ui: {
    log(text: string): void;
    status(text: string | undefined): void;
    ask(question: string, options: { header: string; options: string[] }): Promise<string>;
  };
}

export interface Origin {
  kind: string;
}

export interface ToolResult {
  deny?: string;
  isError?: boolean;
  text?: string;
}

interface Events {
  "command.run": { command: string; args: string; origin: Origin };
  "prompt.submit": { text: string; command?: object; origin: Origin };
  "session.end": { reason: string; sessionId: string };
  "session.stop": object;
  "tool.call": { tool: string; agentId?: string; message?: string; file_path?: string; command?: string };
  "tool.run": { agentId?: string };
  "agent.report": { agentId: string; status: string; text: string };
  "turn.complete": { agentId?: string; answer: string; reason: "answer" | "aborted" | "refusal" | "error" };
  "classic.SessionStart": { source: string; session_id: string };
  "classic.UserPromptSubmit": object;
  "classic.PermissionRequest": { agent_id?: string };
  "classic.StopFailure": { agent_id?: string; error: string; last_assistant_message?: string };
}

type Next<Event> = ((event: Event) => Promise<ToolResult>) & { signal: AbortSignal };

export type On = <Name extends keyof Events>(
  name: Name,
  hook: ($: Engine, event: Events[Name], next: Next<Events[Name]>) => Promise<object>,
) => void;
