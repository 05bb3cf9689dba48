import { randomUUID } from "node:crypto";
import {
  type AgentCall,
  type AgentReturn,
  type CallAgent,
  HostUnusable,
  RETRY_PATIENCE_MS,
} from "../headless/agent.ts";
import { parseLine } from "../headless/parse-line.ts";
import { describeExit, runHost } from "../headless/process.ts";
import { type ScratchFile, withScratch } from "../headless/scratch.ts";
import { commandFor } from "./headless-command.ts";
import { activityOf, costOf, Event, explainApiError, explainRetry } from "./headless-events.ts";

/** Calls each agent as one `claude -p`. An instance is one of the host's conversations. */
export function claudeCaller(binary: string): CallAgent {
  const totals = new Map<string, number>();
  return (call) => withScratch((file) => callClaude(binary, call, file, totals));
}

async function callClaude(
  binary: string,
  call: AgentCall,
  file: ScratchFile,
  totals: Map<string, number>,
): Promise<AgentReturn> {
  const instance = call.action.resume ?? randomUUID();
  const { args, env } = commandFor(call, instance, file);
  const stop = new AbortController();
  const seen: { started?: true; result?: Event; hopeless?: Event; limit?: Event; worked?: true } = {};
  let waitedMs = 0;
  const onLine = (line: string) => {
    const event = parseLine(Event, line);
    if (!event) return;
    seen.started = true;
    if (event.type === "result") seen.result = event;
    if (event.type === "rate_limit_event") seen.limit = event;
    if (event.type === "user") seen.worked = true;
    const activity = activityOf(event, call.place.root);
    if (activity) call.onActivity(activity);
    if (event.subtype === "model_fallback" && event.content) call.onNotice(`Claude Code: ${event.content}`);
    if (event.subtype !== "api_retry") return;

    const first = event.attempt === 1;
    waitedMs = (first ? 0 : waitedMs) + (event.retry_delay_ms ?? 0);
    // One 401 can be a token that is about to be refreshed.
    if (event.error_status === 401 ? !first : waitedMs > RETRY_PATIENCE_MS) {
      seen.hopeless = event;
      stop.abort();
    } else if (first && event.error_status !== 401) call.onNotice(explainRetry(event));
  };
  const signal = AbortSignal.any([call.signal, stop.signal]);
  const exit = await runHost(binary, args, {
    cwd: call.place.root,
    env,
    input: call.handoff,
    signal,
    onLine,
  });

  const { result, hopeless } = seen;
  const costUsd = result && costOf(result, call.action.resume ? totals.get(instance) : 0);
  if (result?.total_cost_usd !== undefined) totals.set(instance, result.total_cost_usd);
  const unusable = async (event: Event) => {
    // A worker that a limit cut short goes on from where it was.
    if (seen.worked) await call.onInstance(instance);
    return new HostUnusable(explainApiError(event, seen.limit), costUsd);
  };
  if (hopeless) throw await unusable(hopeless);
  if (result && !result.is_error) return { kind: "replied", instance, reply: result.result ?? "", costUsd };
  if (call.signal.aborted) return { kind: "failed", detail: "It was stopped.", costUsd };

  const said = exit.startError ?? (result?.result || result?.errors?.join(" ") || exit.stderr.trim());
  if (call.action.resume && said.includes("No conversation found")) return { kind: "lost" };
  if (result?.terminal_reason === "api_error") throw await unusable(result);
  const detail = said || describeExit(exit);
  if (!seen.started) {
    const advice = `${binary}: ${detail}\nCheck that \`claude -p hello\` works, or run \`claude update\`.`;
    throw new HostUnusable({ reason: "Claude Code did not start", advice });
  }
  return { kind: "failed", detail: `Claude Code gave no result: ${detail}`, costUsd };
}
