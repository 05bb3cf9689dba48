import { bind, unbind } from "../binding.ts";
import { ownAsks, withdrawAsks } from "../own-asks.ts";
import { driverOf, holdsSession, runtime, type Session } from "../session.ts";
import { type Decision, PASS } from "../vocabulary.ts";

/** Lets other drivers have the session while the host is closed. */
export async function leaveOnClose(session: Session): Promise<void> {
  const { host, binding, place } = session;
  await withdrawAsks(place, ownAsks(host, place), "its conversation was closed");
  if (!holdsSession(session)) return unbind(host);
  bind(host, { ...binding, closed: true });
  await (await runtime()).release(place, driverOf(host));
}

/** A reopened conversation takes its session up again, unless that has meanwhile ended, paused or been taken over. */
export async function takeUpAgain(session: Session): Promise<Decision> {
  const { host, binding, place, state } = session;
  await withdrawAsks(place, ownAsks(host, place), "its conversation was restarted");
  const waited = binding.closed && state.status === "active" && !state.driver;
  if (!waited && !holdsSession(session)) {
    unbind(host);
    return PASS;
  }
  await (await runtime()).resume(place, driverOf(host));
  bind(host, { stage: "session", place, shown: binding.shown });
  return (await import("../briefing.ts")).briefing(place);
}
