// The service keeps the environment of whatever started it. The terminal UI sends it the person's for each conversation,
// but opencode gives that only to the conversation's own shells, and names no session when it starts one.
import { randomUUID } from "node:crypto";
import { delimiter } from "node:path";
import type { Context, Environment, ShellStart, ToolUse } from "./api.ts";
import type { Whose } from "./registry.ts";

/** What to do to the shell that is about to start, by its command. */
const expected = new Map<string, (shell: ShellStart) => void>();

export function beforeShell(shell: ShellStart): void {
  const change = expected.get(shell.command);
  expected.delete(shell.command);
  change?.(shell);
}

/** Asks for a shell in the conversation, and calls it off once its environment is known. Nothing is run. */
export async function environmentOf(context: Context, sessionID: string): Promise<Environment | undefined> {
  const command = `# ${randomUUID()}`;
  let found: Environment | undefined;
  expected.set(command, ({ env }) => {
    // With the server's password, an agent's code could answer in the person's name.
    found = Object.fromEntries(Object.entries(env).filter(([name]) => !/^OPENCODE_(SERVER_)?PASSWORD$/.test(name)));
    throw new Error("This shell was only asked for its environment.");
  });
  const shell = (await context.tool.list()).find(({ id }) => id === "shell");
  await shell?.execute({ command }, { sessionID, signal: new AbortController().signal }).catch(() => {});
  expected.delete(command);
  return found;
}

/** Our agents get the person's environment. They and the prompt skills find `cs-scientist` on PATH. */
export function expectShell({ conversation, agent }: Whose, { tool, input }: ToolUse, binDir: string): void {
  if (tool !== "shell" || !(agent?.role || conversation.usedSkill)) return;
  expected.set(String(input.command), (shell) => {
    const env = (agent?.role && conversation.host.env) || shell.env;
    const path = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
    shell.env = { ...env, [path]: [binDir, env[path]].filter(Boolean).join(delimiter) };
  });
}
