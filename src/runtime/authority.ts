import { driverName } from "../engine/lifecycle.ts";
import type { State } from "../engine/state.ts";
import type { Driver } from "../protocol/action.ts";
import { refused } from "../protocol/fault.ts";
import { descendsFrom, isAlive } from "../store/processes.ts";

/** The host or run that has the session and has not died; null when the manual cycle may act. */
export function liveDriver({ driver }: State): Driver | null {
  return driver && driver.kind !== "manual" && (driver.pid === undefined || isAlive(driver.pid)) ? driver : null;
}

export function mustHold(state: State, driver: Driver): void {
  const holder = driver.kind === "manual" ? liveDriver(state) : state.driver;
  if (holder?.token === driver.token || (!holder && driver.kind === "manual")) return;
  if (!holder) throw refused(`This driver no longer has session ${state.id}. To take it again, resume it.`);
  throw refused(
    `The ${driverName(holder)} driver has session ${state.id}, and results and answers come only from it. ` +
      `A person can take the session over: cs-scientist resume --manual --session ${state.id}`,
  );
}

/** Steering by the command line is for people: it is refused to whatever the session's own driver started. */
export function mustBePerson(state: State, command: string): void {
  const pid = liveDriver(state)?.pid;
  if (process.env.CS_SCIENTIST_AGENT || (pid !== undefined && descendsFrom(pid))) {
    throw refused(
      `"cs-scientist ${command}" is for the person, not for an agent of this session. Go on with your own action.`,
    );
  }
}
