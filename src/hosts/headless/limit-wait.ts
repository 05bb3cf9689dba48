// What the loop does about a usage limit: how long it waits, and what it tells the person.
import { setTimeout as sleep } from "node:timers/promises";
import { clockText, type UsageLimit } from "../usage-limit.ts";

export const LIMIT_REASON = "the host's usage limit is reached";

const MINUTE = 60_000;
/** The provider's clock may be behind this machine's. */
const MARGIN_MS = 30_000;
const LONGEST_INTERVAL_MS = 60 * MINUTE;
/** With the intervals below, a little over a day: long enough for a daily limit that names no time. */
const MOST_WAITS = 30;
const POLL_MS = 10_000;

/** Thrown for a call that met a usage limit, once its action is open again. */
export class LimitReached extends Error {
  readonly limit: UsageLimit;

  constructor(limit: UsageLimit) {
    super(LIMIT_REASON);
    this.limit = limit;
  }
}

/** Of two limits, the one that lasts longer. */
export function longerOf(first: UsageLimit | null, second: UsageLimit): UsageLimit {
  return first && (first.resetsAt ?? 0) > (second.resetsAt ?? 0) ? first : second;
}

/** When to call again, after `waits` waits in a row that did not help. Null gives up. */
export function nextTry({ resetsAt = 0 }: UsageLimit, waits: number, now = Date.now()): number | null {
  if (waits >= MOST_WAITS) return null;
  return Math.max(resetsAt + MARGIN_MS, now + Math.min(MINUTE * 2 ** waits, LONGEST_INTERVAL_MS));
}

export function waitNotice({ resetsAt = 0 }: UsageLimit, until: number): string {
  const then = resetsAt > Date.now() ? "going on" : "trying again, since no later reset time was given";
  return `The host's usage limit is reached. Waiting until ${clockText(until)}, then ${then}. Ctrl-C pauses.`;
}

/** It stays in the state, to be read on another day too, so it always names the day. */
export function pauseReason({ resetsAt = 0 }: UsageLimit): string {
  const when = resetsAt > Date.now() ? `resets ${clockText(resetsAt, 0)}` : "the host did not say when it resets";
  return `${LIMIT_REASON}, and ${when}`;
}

/** Goes by the wall clock, since a limit also resets while the machine sleeps. Returns early once `signal` fires. */
export async function sleepUntil(at: number, signal: AbortSignal): Promise<void> {
  while (!signal.aborted && Date.now() < at)
    await sleep(Math.min(at - Date.now(), POLL_MS), undefined, { signal }).catch(() => {});
}
