// Runs the runtime's agents as Claude Code's own sub-agents.
import type { Services } from "../../conversation/serve.ts";
import type { Call, CallEnd } from "../../conversation/vocabulary.ts";
import { PREFIX } from "../payload.ts";
import type { Engine } from "./engine.ts";

type Tell = Parameters<Services["callAgent"]>[1];

/** One call, from its start to the end of its agent's turn. */
export interface Run {
  conversation: string;
  tell: Tell;
  end(end: CallEnd): void;
  waiting?: boolean;
  /** In auto mode an agent hands its reply back through a tool. */
  handedBack?: string;
  /** What the person refused it. */
  refused?: string;
  failure?: { error: string; words: string };
}

/** By agent id. An agent that has ended stays, as null, so that its late report is still known for ours. */
const runs = new Map<string, Run | null>();
/** An agent's first events can come before the call that starts it has named it. */
const starting = new Set<Promise<unknown>>();

export async function runOf(agentId: string | undefined): Promise<Run | null | undefined> {
  if (agentId === undefined) return undefined;
  if (!runs.has(agentId)) await Promise.allSettled(starting);
  return runs.get(agentId);
}

export async function callAgent(
  $: Engine,
  conversation: string,
  call: Call,
  tell: Tell,
  stopped: Promise<void>,
): Promise<CallEnd> {
  const run: Run = { conversation, tell, end() {} };
  const ended = new Promise<CallEnd>((end) => {
    run.end = end;
  });
  const start = call.resume ? resumeAgent($, call.resume, call.prompt, run) : spawnAgent($, call, run);
  starting.add(start);
  const instance = await start.finally(() => starting.delete(start));
  if (instance === null) return { kind: "lost" };
  await tell({ kind: "started", instance });
  if (!(await Promise.race([ended, stopped]))) await stopAgent($, instance);
  return ended.finally(() => runs.set(instance, null));
}

async function spawnAgent($: Engine, { role, prompt, label, model }: Call, run: Run): Promise<string> {
  const { agentId, deny } = await $.agent.spawn({
    subagentType: PREFIX + role,
    prompt,
    description: label,
    ...(model && { model }),
  });
  if (!agentId) throw new Error(deny);
  runs.set(agentId, run);
  return agentId;
}

async function resumeAgent($: Engine, agentId: string, text: string, run: Run): Promise<string | null> {
  runs.set(agentId, run);
  const { isDelivered } = await $.session.send({ to: { agentId }, text });
  if (!isDelivered) runs.delete(agentId);
  return isDelivered ? agentId : null;
}

export async function stopAgent($: Engine, agentId: string): Promise<void> {
  // It fails for an agent that has just ended by itself.
  await $.tool.call({ tool: "TaskStop", task_id: agentId }).catch(() => {});
}

export async function setWaiting(run: Run | null | undefined, waiting: boolean): Promise<void> {
  if (!run || Boolean(run.waiting) === waiting) return;
  run.waiting = waiting;
  await run.tell({ kind: "waiting", waiting });
}

const LOG_IN = "Type /login, or check ANTHROPIC_API_KEY.";
const UNUSABLE: Record<string, [reason: string, advice: string]> = {
  authentication_failed: ["Claude Code's login was refused", LOG_IN],
  oauth_org_not_allowed: ["Claude Code's login was refused", LOG_IN],
  cloud_credential_error: ["Claude Code's login was refused", "Renew your cloud provider's credentials."],
  model_not_found: ["Claude Code cannot use the model", "Choose another with /model, or in the project's settings."],
};

export function endOf(run: Run, instance: string, reason: string, answer: string): CallEnd {
  if (run.refused) return { kind: "refused", instance, detail: run.refused };
  if (reason === "answer") return { kind: "replied", instance, reply: run.handedBack ?? answer };
  if (reason === "aborted") return { kind: "failed", detail: "It was stopped in Claude Code." };
  const detail = run.failure?.words || answer || `Claude Code ended its turn: ${reason}.`;
  const unusable = UNUSABLE[run.failure?.error ?? ""];
  return unusable
    ? { kind: "unusable", reason: unusable[0], advice: `It said: ${detail}\n${unusable[1]}` }
    : { kind: "failed", detail };
}
