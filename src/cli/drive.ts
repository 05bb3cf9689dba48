import type { AskPerson, Cycle } from "../hosts/headless/cycle.ts";
import { sleepUntil } from "../hosts/headless/limit-wait.ts";
import { drive } from "../hosts/headless/loop.ts";
import { printEnding, printFailure } from "./ending.ts";
import { whileInterruptible } from "./interruption.ts";
import { openDisplay } from "./progress.ts";
import { personAtTerminal } from "./question.ts";

export interface DriveOptions extends Pick<Cycle, "place" | "driver" | "callAgent"> {
  /** By default, whoever is at the terminal. */
  askPerson?: AskPerson;
  json?: boolean;
  /** False pauses at a usage limit. */
  wait?: boolean;
}

/** Drives a session that the driver holds, showing its progress and its ending. Returns the exit code. */
export function driveSession(options: DriveOptions): Promise<number> {
  return whileInterruptible((signal, interrupt) => driveUntil(signal, interrupt, options));
}

async function driveUntil(
  signal: AbortSignal,
  interrupt: () => void,
  { place, driver, callAgent, askPerson, json, wait = true }: DriveOptions,
): Promise<number> {
  const display = await openDisplay(place);
  try {
    const ending = await drive({
      place,
      driver,
      callAgent,
      askPerson: askPerson ?? personAtTerminal({ place, driver, callAgent, report: display.report }, interrupt),
      report: display.report,
      signal,
      waitUntil: wait ? sleepUntil : undefined,
    }).finally(display.close);
    const code = await printEnding(place, ending, { json });
    return ending.kind === "interrupted" ? signal.reason : code;
  } catch (error) {
    return printFailure(place, error, { json });
  }
}
