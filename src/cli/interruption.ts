import { constants } from "node:os";

/** The exit code after Ctrl-C at a prompt. */
export const CANCELLED = 128 + constants.signals.SIGINT;

export const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The signal's reason is the exit code that goes with the interruption. */
export async function whileInterruptible<T>(
  work: (signal: AbortSignal, interrupt: () => void) => Promise<T>,
): Promise<T> {
  const interruption = new AbortController();
  const interrupt = (signal: (typeof SIGNALS)[number]) => interruption.abort(128 + constants.signals[signal]);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  // A closed terminal or pipe must not crash the run before it has ended its agents.
  process.stderr.on("error", () => undefined);
  try {
    return await work(interruption.signal, () => interrupt("SIGINT"));
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
