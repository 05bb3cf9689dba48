import type { CommandRun } from "../protocol/command.ts";
import { LONGEST_TIMER_MS } from "../protocol/time.ts";
import { userEnvironment } from "./environment.ts";
import { openOutput } from "./output.ts";
import { PYTEST_REPORTS, withReportFlags } from "./tests/pytest-flag.ts";

export { excerpt } from "./output.ts";

export type { CommandRun };

export interface CommandOptions {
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

/** Runs a shell command with nothing on stdin. What it started ends with it. */
export async function runCommand(command: string, options: CommandOptions): Promise<CommandRun> {
  const [{ execa }, { POSIX, superviseTree }] = await Promise.all([import("execa"), import("./process-tree.ts")]);
  const { cwd, outputFile } = options;
  const output = openOutput(outputFile, options.maxBytes);
  const { [PYTEST_REPORTS]: reports, ...added } = options.env ?? {};
  const line = reports ? withReportFlags(command, reports) : command;
  const started = performance.now();
  // One pipe keeps the order of the two streams: Cargo names a target on one and its tests on the other.
  // The shell waits for a word from us, so that no command runs before its warden is posted.
  const child = execa(POSIX ? `read -r _ || exit 1; exec 2>&1 </dev/null; ${line}` : line, {
    shell: true,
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
    const stop = new AbortController();
    const abort = () => stop.abort();
    const timer = setTimeout(
      () => {
        timedOut = !stop.signal.aborted;
        abort();
      },
      Math.min(options.timeoutMs, LONGEST_TIMER_MS),
    );
    child.once("exit", () => clearTimeout(timer));
    options.signal?.addEventListener("abort", abort);
    if (options.signal?.aborted) abort();
    const supervised = superviseTree(child, child.pid, stop.signal);
    try {
      options.onStart?.(child.pid);
      child.stdin?.write("\n");
    } finally {
      child.stdin?.end();
      await supervised;
    }
    options.signal?.removeEventListener("abort", abort);
  }
  // A command can answer the signal that ends it with exit code 0.
  const ended = timedOut || options.signal?.aborted || child.pid === undefined;
  const durationMs = Math.round(performance.now() - started);
  return { command, exitCode: ended ? null : child.exitCode, timedOut, outputFile, cut: output.close(), durationMs };
}
