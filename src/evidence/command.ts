import { awakeTimer } from "../protocol/awake-timer.ts";
import type { CommandRun } from "../protocol/command.ts";
import { userEnvironment } from "./environment.ts";
import { openOutput } from "./output.ts";
import { commandShell, shellArguments } from "./shell.ts";
import { PYTEST_REPORTS, withReportFlags } from "./tests/pytest.ts";

interface CommandOptions {
  cwd: string;
  outputFile: string;
  timeoutMs: number;
  maxBytes: number;
  signal?: AbortSignal | undefined;
  /** Added to the user's environment, but for `PYTEST_REPORTS`, which becomes a flag of each pytest in the command. */
  env?: Record<string, string | undefined> | undefined;
  /** Gets the process group before the command may begin. If it throws, the command never does. */
  onStart?: ((group: number) => void) | undefined;
}

/** Waits for a word from us, so that no command runs before its warden is posted. */
const ON_OUR_WORD = 'read -r _ || exit 1; exec "$0" "$@" 2>&1 </dev/null';

/** Runs a shell command with nothing on stdin. What it started ends with it. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandRun> {
  const [{ execa }, { POSIX, superviseTree }] = await Promise.all([import("execa"), import("./process-tree.ts")]);
  const { cwd, outputFile } = options;
  const output = openOutput(outputFile, options.maxBytes);
  const { [PYTEST_REPORTS]: reports, ...added } = options.env ?? {};
  const line = reports ? withReportFlags(command, reports) : command;
  const started = performance.now();
  const shell = commandShell();
  const args = shellArguments(shell, line);
  const child = execa(POSIX ? "/bin/sh" : shell.program, POSIX ? ["-c", ON_OUR_WORD, shell.program, ...args] : args, {
    cwd,
    env: { ...userEnvironment(process.env), ...added },
    extendEnv: false,
    stdin: POSIX ? "pipe" : "ignore",
    detached: POSIX,
    buffer: false,
    reject: false,
  });
  let timedOut = false;
  if (child.pid === undefined) {
    output.write(Buffer.from(`The shell could not start in ${cwd}: ${(await child).originalMessage}\n`));
  } else {
    child.stdout.on("data", output.write);
    child.stderr.on("data", output.write);
    const deadline = new AbortController();
    const stop = options.signal ? AbortSignal.any([options.signal, deadline.signal]) : deadline.signal;
    const timer = awakeTimer(options.timeoutMs, () => {
      timedOut = !stop.aborted;
      deadline.abort();
    });
    child.once("exit", timer.clear);
    const supervised = superviseTree(child, child.pid, stop);
    try {
      options.onStart?.(child.pid);
      child.stdin?.write("\n");
    } finally {
      child.stdin?.end();
      await supervised;
    }
  }
  // A command can answer the signal that ends it with exit code 0.
  const ended = timedOut || options.signal?.aborted || child.pid === undefined;
  const durationMs = Math.round(performance.now() - started);
  return { command, exitCode: ended ? null : child.exitCode, timedOut, outputFile, cut: output.close(), durationMs };
}
