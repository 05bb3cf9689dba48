import { resolve } from "node:path";
import { shortened } from "../../engine/excerpt.ts";
import { type AgentAction, isAskId } from "../../protocol/action.ts";
import { awakeTimer } from "../../protocol/awake-timer.ts";
import { resultPath } from "../../protocol/paths.ts";
import { isToolless } from "../../protocol/roles.ts";
import { visible } from "../../protocol/text.ts";
import { assign, claim, fail, loseInstance, postpone, refuse, submit, withdrawAsk } from "../../runtime/index.ts";
import { maskerFor } from "../../runtime/secrets.ts";
import { acceptSnapshots } from "../../runtime/sources.ts";
import type { Place } from "../../store/project.ts";
import { maySnapshot } from "../access.ts";
import { isSpentCredit, type UsageLimit, usageLimitIn } from "../usage-limit.ts";
import { type AgentReturn, HostUnusable, type Trouble } from "./agent.ts";
import type { Calling, Result } from "./cycle.ts";
import { LIMIT_REASON, LimitReached } from "./limit-wait.ts";

const LONGEST_DETAIL = 2000;

/** A call that the host could not serve, through no fault of the agent's. */
type Unserved =
  | { kind: "limited"; limit: UsageLimit; detail: string; costUsd?: number }
  | { kind: "unusable"; trouble: Trouble; costUsd?: number };

/**
 * Claims an action, calls its agent and hands the runtime what came back. Once `stop` fires, nothing is recorded.
 * Gives the answer, if the action is an ask that got one. `isLimited` says whether another call has met a usage limit.
 */
export async function carryOut(
  cycle: Calling,
  id: string,
  stop: AbortSignal,
  isLimited = (): boolean => false,
): Promise<string | null> {
  const { place, driver, report } = cycle;
  const { action, handoff, rolePrompt, model, timeoutMs } = await claim(place, id, driver);
  const ended = (result: Result, problems: string[] = [], notices: string[] = []): null => {
    report({ kind: "ended", action, result, problems });
    for (const text of notices) report({ kind: "notice", text });
    return null;
  };
  report({ kind: "started", action });

  const call = new AbortController();
  const cancel = () => call.abort();
  const timer = awakeTimer(timeoutMs, cancel);
  stop.addEventListener("abort", cancel);
  const stopAccepting = maySnapshot(action) ? acceptSnapshots(place) : null;
  let returned: AgentReturn | Unserved;
  try {
    if (stop.aborted) return ended("stopped");
    returned = await cycle.callAgent({
      place,
      action,
      rolePrompt,
      handoff,
      model,
      writable: writableFiles(place, action),
      readable: action.reads.map((path) => resolve(place.root, path)),
      signal: call.signal,
      onInstance: (instance) => assign(place, id, driver, instance),
      onWaiting: timer.hold,
      onActivity: (text) => report({ kind: "activity", action, text }),
      onNotice: (text) => report({ kind: "notice", text: shown(place, text) }),
    });
    if (returned.kind === "failed") returned = unserved(returned.detail, returned.costUsd) ?? returned;
  } catch (error) {
    if (!(error instanceof HostUnusable)) {
      ended("stopped");
      throw error;
    }
    const { message, costUsd, resetsAt } = error;
    returned = unserved(message, costUsd, resetsAt) ?? { kind: "unusable", trouble: error, costUsd };
  } finally {
    timer.clear();
    stop.removeEventListener("abort", cancel);
    await stopAccepting?.();
  }

  if (stop.aborted) return ended("stopped");
  const timedOut = call.signal.aborted;
  // A host may sit out a limit in silence.
  if (returned.kind === "failed" && timedOut && isLimited()) returned = { ...returned, kind: "limited", limit: {} };

  switch (returned.kind) {
    case "replied": {
      const { instance, reply, costUsd } = returned;
      const { accepted, problems, notices, answer } = await submit(place, id, driver, { instance, reply, costUsd });
      ended(accepted ? "accepted" : "rejected", problems, notices);
      return answer ?? null;
    }
    case "lost":
      await loseInstance(place, id, driver);
      return ended("failed", [`The host no longer has the instance ${action.resume}.`]);
    case "refused": {
      const { notices } = await refuse(place, id, driver, { ...returned, detail: shown(place, returned.detail) });
      return ended("stopped", [], notices);
    }
    case "failed": {
      const { costUsd } = returned;
      const detail = timedOut ? undefined : shown(place, returned.detail);
      const { notices } = await fail(place, id, driver, { reason: timedOut ? "timeout" : "threw", detail, costUsd });
      const late = `No result within the limit of ${timeoutMs / 1000} s (limits.agent_seconds in .cs-scientist/config.json).`;
      return ended("failed", [detail ?? late], notices);
    }
    case "limited": {
      const { notices } = await postpone(place, id, driver, { reason: LIMIT_REASON, costUsd: returned.costUsd });
      ended("stopped", [shown(place, returned.detail)], notices);
      // Nobody wants the answer to a question hours later.
      if (isAskId(id)) return null;
      throw new LimitReached(returned.limit);
    }
    case "unusable": {
      const { reason, advice } = returned.trouble;
      await postpone(place, id, driver, { reason, costUsd: returned.costUsd });
      ended("stopped");
      throw new HostUnusable({ reason, advice: shown(place, advice) });
    }
  }
}

/** Gives the answer, if there is one. However the call ends, the ask is closed. */
export async function answerAsk(cycle: Calling, id: string, stop: AbortSignal): Promise<string | null> {
  try {
    return await carryOut(cycle, id, stop);
  } finally {
    await withdrawAsk(cycle.place, id, "its call was stopped");
  }
}

/** What the host's words show, if they are about spent credit or a usage limit. */
function unserved(detail: string, costUsd: number | undefined, resetsAt?: number): Unserved | null {
  if (isSpentCredit(detail)) {
    const advice = `${detail}\nWaiting will not help: add credit, or choose another model or host.`;
    return { kind: "unusable", trouble: { reason: "The account's credit is spent", advice }, costUsd };
  }
  const limit = usageLimitIn(detail);
  if (!limit && resetsAt === undefined) return null;
  return { kind: "limited", limit: { resetsAt: resetsAt ?? limit?.resetsAt }, detail, costUsd };
}

/** A host's words may repeat a key, or hold a whole page. */
function shown({ root }: Place, words: string): string {
  return visible(shortened(maskerFor(root).text(words).trim(), LONGEST_DETAIL).replace(/\r/g, "").replace(/\t/g, " "));
}

function writableFiles(place: Place, action: AgentAction): string[] {
  if (isToolless(action.role)) return [];
  return [...action.writes, resultPath(place.id, action.id)].map((path) => resolve(place.root, path));
}
