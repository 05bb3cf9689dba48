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
export async function driveSession({ place, driver, callAgent, askPerson, json }: DriveOptions): Promise<number> {
  const interruption = new AbortController();
  const interrupt = (signal: (typeof SIGNALS)[number]) => interruption.abort(128 + constants.signals[signal]);
  for (const signal of SIGNALS) process.on(signal, interrupt);
  // A closed terminal or pipe must not crash the run before it has ended its agents.
  process.stderr.on("error", () => undefined);

  const { signal } = interruption;
  const display = await openDisplay(place);
  try {
    const ending = await drive({
      place,
      driver,
      callAgent,
      askPerson: askPerson ?? askAtTerminal(() => interrupt("SIGINT")),
      report: display.report,
      signal,
    }).finally(display.close);
    const code = printEnding(place, ending, { json });
    return ending.kind === "interrupted" ? signal.reason : code;
  } catch (error) {
    return printFailure(place, error, { json });
  } finally {
    for (const name of SIGNALS) process.off(name, interrupt);
  }
}
