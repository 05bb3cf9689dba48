import { resolve } from "node:path";
import type { AgentAction } from "../../protocol/action.ts";
import { resultPath } from "../../protocol/paths.ts";
import { isToolless } from "../../protocol/roles.ts";
import { LONGEST_TIMER_MS } from "../../protocol/time.ts";
import { assign, claim, fail, loseInstance, submit } from "../../runtime/index.ts";
import type { Place } from "../../store/project.ts";
import { type AgentReturn, HostUnusable } from "./agent.ts";
import type { Calling } from "./cycle.ts";

/**
 * Claims an action, calls its agent and hands the runtime what came back. Once `stop` fires, nothing is recorded.
 * Gives the answer, if the action is an ask that got one.
 */
export async function carryOut(cycle: Calling, id: string, stop: AbortSignal): Promise<string | null> {
  const { place, driver, report } = cycle;
  const { action, handoff, rolePrompt, model, timeoutMs } = await claim(place, id, driver);
  const ended = (result: "accepted" | "rejected" | "failed" | "stopped", problems: string[] = []): null => {
    report({ kind: "ended", action, result, problems });
    return null;
  };
  report({ kind: "started", action });

  const call = new AbortController();
  const cancel = () => call.abort();
  const timer = setTimeout(cancel, Math.min(timeoutMs, LONGEST_TIMER_MS));
  stop.addEventListener("abort", cancel);
  let returned: AgentReturn;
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
      onWaiting: () => {},
      onActivity: (text) => report({ kind: "activity", action, text }),
      onNotice: (text) => report({ kind: "notice", text }),
    });
  } catch (error) {
    // A call that spent nothing never reached the agent, so it does not count against the action.
    if (error instanceof HostUnusable && error.costUsd && !stop.aborted) {
      await fail(place, id, driver, { reason: "threw", costUsd: error.costUsd });
    }
    ended("stopped");
    throw error;
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", cancel);
  }

  if (stop.aborted) return ended("stopped");
  if (returned.kind === "lost") {
    await loseInstance(place, id, driver);
    return ended("failed", [`The host no longer has the instance ${action.resume}.`]);
  }
  if (returned.kind === "failed" || returned.kind === "refused") {
    const timedOut = call.signal.aborted;
    const reason = timedOut ? "timeout" : "threw";
    const { notices } = await fail(place, id, driver, { reason, costUsd: returned.costUsd });
    ended("failed", [
      timedOut
        ? `No result within the limit of ${timeoutMs / 1000} s (limits.agent_seconds in .cs-scientist/config.json).`
        : returned.detail,
    ]);
    for (const text of notices) report({ kind: "notice", text });
    return null;
  }
  const { instance, reply, costUsd } = returned;
  const { accepted, problems, notices, answer } = await submit(place, id, driver, { instance, reply, costUsd });
  ended(accepted ? "accepted" : "rejected", problems);
  for (const text of notices) report({ kind: "notice", text });
  return answer ?? null;
}

function writableFiles(place: Place, action: AgentAction): string[] {
  if (isToolless(action.role)) return [];
  return [...action.writes, resultPath(place.id, action.id)].map((path) => resolve(place.root, path));
}
