import { createInterface } from "node:readline";
import { execa } from "execa";
import { POSIX, superviseTree } from "../../evidence/process-tree.ts";
import { commandShell } from "../../evidence/shell.ts";
import { worktreeEnvironment } from "../../runtime/worktree/environment.ts";

export interface HostProcess {
  cwd: string;
  /** The whole environment: nothing else is inherited. */
  env: NodeJS.ProcessEnv;
  input: string;
  signal: AbortSignal;
  onLine(line: string): void;
}

export interface Exit {
  /** Undefined when a signal ended it, or it never started. */
  code: number | undefined;
  /** Why it could not start. */
  startError: string | undefined;
  stderr: string;
}

export function describeExit({ code }: Exit): string {
  return code === undefined ? "a signal ended it" : `it exited with code ${code}`;
}

const STDERR_KEPT = 4000;

/** Runs a host to its end. When `signal` fires or this process dies, the host ends with all that it started. */
export async function runHost(binary: string, args: string[], options: HostProcess): Promise<Exit> {
  const { cwd, input, signal } = options;
  // Both hosts take their shell from SHELL.
  const env = {
    ...options.env,
    ...worktreeEnvironment(cwd, options.env),
    SHELL: commandShell().program,
    CS_SCIENTIST_AGENT: "1",
  };
  // A group of its own can be signalled as one, and Ctrl-C reaches it only through us.
  const child = execa(binary, args, {
    cwd,
    env,
    extendEnv: false,
    input,
    detached: POSIX,
    buffer: false,
    reject: false,
  });
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_KEPT);
  });
  createInterface({ input: child.stdout }).on("line", options.onLine);
  const { pid } = child;
  if (pid === undefined) return { code: undefined, startError: (await child).originalMessage, stderr };

  await superviseTree(child, pid, signal);
  return { code: child.exitCode ?? undefined, startError: undefined, stderr };
}
