import * as runtime from "../../runtime/index.ts";
import { bind, unbind } from "./binding.ts";
import { forgetDeadLoops, isAtWork } from "./loops.ts";
import { ownAsks, withdrawAsks } from "./own-asks.ts";
import { driverOf, holdsSession, type Session } from "./session.ts";
import { type Decision, PASS, show } from "./vocabulary.ts";

/** Lets other drivers have the session while the host is closed. The loop sees that, and stops its agents. */
export async function leaveOnClose(session: Session): Promise<void> {
  const { host, binding, place } = session;
  await withdrawAsks(place, ownAsks(host, place), "its conversation was closed");
  if (!holdsSession(session)) return;
  bind(host, { ...binding, closed: true });
  await runtime.release(place, driverOf(host));
}

/**
 * A reopened conversation takes its session up again, unless that has meanwhile ended, paused or been taken over. No
 * agent starts until the person speaks.
 */
export async function takeUpAgain(session: Session): Promise<Decision> {
  const { host, binding, place, state } = session;
  await withdrawAsks(place, ownAsks(host, place), "its conversation was restarted");
  const waited = binding.closed && state.status === "active" && !state.driver;
  const isOurs = waited || holdsSession(session);
  // What the old process was told and never did is no order for this one. It may still be open, with a loop at work.
  forgetDeadLoops(host);
  if (!isAtWork(host)) unbind(host);
  if (!isOurs) return PASS;
  await runtime.resume(place, driverOf(host));
  bind(host, { stage: "session", place, shown: binding.shown });
  const waiting = state.actions.some(({ id }) => id === binding.shown);
  const how = waiting ? "Your next message answers its open question." : "Type /cs-scientist resume to go on with it.";
  return show(`This conversation has the session ${place.id}. ${how} /cs-scientist pause hands the conversation back.`);
}
