import { constants } from "node:os";
import type { AskPerson, Cycle } from "../hosts/headless/cycle.ts";
import { drive } from "../hosts/headless/loop.ts";
import { askAtTerminal } from "./ask.ts";
import { printEnding, printFailure } from "./ending.ts";
import { openDisplay } from "./progress.ts";

export interface DriveOptions extends Pick<Cycle, "place" | "driver" | "callAgent"> {
  /** By default, whoever is at the terminal. */
  askPerson?: AskPerson;
  json?: boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Drives a session that the driver holds, showing its progress and its ending. Returns the exit code. */
export function driveSession(options: DriveOptions): Promise<number> {
  return whileInterruptible((signal, interrupt) => driveUntil(signal, interrupt, options));
}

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

async function driveUntil(
  signal: AbortSignal,
  interrupt: () => void,
  { place, driver, callAgent, askPerson, json }: DriveOptions,
): Promise<number> {
  const display = await openDisplay(place);
  try {
    const ending = await drive({
      place,
      driver,
      callAgent,
      askPerson: askPerson ?? askAtTerminal(interrupt),
      report: display.report,
      signal,
    }).finally(display.close);
    const code = printEnding(place, ending, { json });
    return ending.kind === "interrupted" ? signal.reason : code;
  } catch (error) {
    return printFailure(place, error, { json });
  }
}
