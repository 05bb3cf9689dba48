// The service keeps the environment of whatever started it. The terminal UI sends it the person's for each conversation,
// but opencode gives that only to the conversation's own shells, and names no session when it starts one.
import { randomUUID } from "node:crypto";
import { delimiter } from "node:path";
import type { Context, Environment, ShellStart, ToolUse } from "./api.ts";
import type { Whose } from "./registry.ts";

/** What to do to each shell that is about to start. Two agents may run one command at once. */
const expected = new Set<{ command: string; change(shell: ShellStart): void }>();

export function beforeShell(shell: ShellStart): void {
  const match = [...expected].find(({ command }) => command === shell.command);
  if (!match) return;
  expected.delete(match);
  match.change(shell);
}

/** Asks for a shell in the conversation, and calls it off once its environment is known. Nothing is run. */
export async function environmentOf(context: Context, sessionID: string): Promise<Environment | undefined> {
  const command = `# ${randomUUID()}`;
  let found: Environment | undefined;
  const change = ({ env }: ShellStart): void => {
    // With the server's password, an agent's code could answer in the person's name.
    found = Object.fromEntries(Object.entries(env).filter(([name]) => !/^OPENCODE_(SERVER_)?PASSWORD$/.test(name)));
    throw new Error("This shell was only asked for its environment.");
  };
  expected.add({ command, change });
  const shell = (await context.tool.list()).find(({ id }) => id === "shell");
  await shell?.execute({ command }, { sessionID, signal: new AbortController().signal }).catch(() => {});
  return found;
}

/** Our agents get the person's environment. They and the prompt skills find `cs-scientist` on PATH. */
export function expectShell({ conversation, agent }: Whose, { tool, input }: ToolUse, binDir: string): void {
  if (tool !== "shell" || !(agent?.role || conversation.usedSkill)) return;
  const change = (shell: ShellStart): void => {
    const env = (agent?.role && conversation.host.env) || shell.env;
    const path = Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
    shell.env = { ...env, [path]: [binDir, env[path]].filter(Boolean).join(delimiter) };
  };
  expected.add({ command: String(input.command), change });
}
