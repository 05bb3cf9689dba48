// Runs the runtime's agents as Claude Code's own sub-agents.
import type { Tell } from "../../conversation/serve.ts";
import { type Call, type CallEnd, STOPPED } from "../../conversation/vocabulary.ts";
import { PREFIX } from "../payload.ts";
import type { Engine, ToolResult, ToolUse, TurnEnd } from "./engine.ts";

/** One call, from its start to the end of its agent's turn. */
export interface Run {
  instance: string;
  tell: Tell;
  ended: Promise<CallEnd>;
  end(end: CallEnd): void;
  /** Refuses its further tools, and stops it. */
  stop(): void;
  isStopped: boolean;
  toolsInUse: number;
  waiting: boolean;
  /** In auto mode an agent hands its reply back through a tool. */
  handedBack?: string;
  /** What the person refused it. */
  refused?: string;
}

/** By agent id. An agent that has ended stays, as null, so that its late report is still known for ours. */
const runs = new Map<string, Run | null>();
/** An agent's first events can come before the call that starts it has named it. */
const starting = new Set<Promise<unknown>>();
/** Settles once the runtime knows that the conversation is closed. An agent's end before that would be its failure. */
let closing: Promise<unknown> = Promise.resolve();
let isPromptOpen = false;

const atWork = (): Run[] => [...runs.values()].filter((run) => run !== null);

export async function runOf(agentId: string | undefined): Promise<Run | null | undefined> {
  if (agentId === undefined) return undefined;
  if (!runs.has(agentId)) await Promise.allSettled(starting);
  return runs.get(agentId);
}

/** Whether a notification is about our agents and no others. */
export function isAboutOurAgents(notification: string): boolean {
  const ids = [...notification.matchAll(/<task-id>(.*?)<\/task-id>/g)];
  return ids.length > 0 && ids.every(([, id = ""]) => runs.has(id));
}

function newRun($: Engine, instance: string, tell: Tell): Run {
  let end: Run["end"] = () => {};
  const run: Run = {
    instance,
    tell,
    ended: new Promise((resolve) => {
      end = resolve;
    }),
    end,
    stop() {
      if (run.isStopped || runs.get(run.instance) !== run) return;
      run.isStopped = true;
      // It fails for an agent that has just ended by itself.
      $.tool.call({ tool: "TaskStop", task_id: run.instance }).catch(() => {});
    },
    isStopped: false,
    toolsInUse: 0,
    waiting: false,
  };
  return run;
}

/** Takes over the agents of the copy of this mod that was loaded before. Nobody is left to hear their results. */
export function adoptAgents($: Engine): void {
  const adopting = $.agent.list().then((agents) => {
    for (const { id, spawnedBy, taskStatus } of agents) {
      if (spawnedBy !== "cs-scientist" || runs.has(id)) continue;
      const run = ["pending", "running"].includes(taskStatus) ? newRun($, id, async () => {}) : null;
      runs.set(id, run);
      void run?.ended.then(() => runs.set(id, null));
    }
  });
  starting.add(adopting);
  void adopting.catch(() => {}).then(() => starting.delete(adopting));
}

export async function callAgent($: Engine, call: Call, tell: Tell, stopped: Promise<void>): Promise<CallEnd> {
  const run = newRun($, call.resume ?? "", tell);
  const start = call.resume ? resumeAgent($, call, run) : spawnAgent($, call, run);
  starting.add(start);
  if (!(await start.finally(() => starting.delete(start)))) return { kind: "lost" };
  void stopped.then(run.stop);
  await tell({ kind: "started", instance: run.instance });
  const result = await run.ended;
  runs.set(run.instance, null);
  await closing;
  return result;
}

async function spawnAgent($: Engine, { role, prompt, label, model }: Call, run: Run): Promise<boolean> {
  const subagentType = PREFIX + role;
  const { agentId, deny } = await $.agent.spawn({ subagentType, prompt, description: label, ...(model && { model }) });
  if (!agentId) throw new Error(deny);
  run.instance = agentId;
  runs.set(agentId, run);
  return true;
}

async function resumeAgent($: Engine, { prompt }: Call, run: Run): Promise<boolean> {
  runs.set(run.instance, run);
  const sent = await $.session.send({ to: { agentId: run.instance }, text: prompt }).catch(() => null);
  if (!sent?.isDelivered) runs.set(run.instance, null);
  return sent?.isDelivered === true;
}

/** Stops every agent. Resolves once they have ended. */
export async function withdrawAgents(closed: Promise<unknown>): Promise<void> {
  closing = closed.catch(() => {});
  await Promise.allSettled(starting);
  const stopping = atWork();
  for (const run of stopping) run.stop();
  await Promise.all([closing, ...stopping.map(({ ended }) => ended)]);
}

/** What an agent reads when the person says no at its prompt, and adds no words of their own. */
const REFUSED = /^(?!.*user said:)[^\n]*The tool use was rejected/s;

export async function watchTool(run: Run, use: ToolUse, proceed: () => Promise<ToolResult>): Promise<ToolResult> {
  if (run.isStopped) return { deny: "Your task was withdrawn. End your turn now." };
  run.toolsInUse++;
  tellWaiting();
  const result = await proceed().finally(() => {
    run.toolsInUse--;
    tellWaiting();
  });
  if (use.tool === "SubagentHandback" && !result.isError && !result.deny) run.handedBack = use.message;
  if (result.isError && !run.isStopped && REFUSED.test(result.text ?? "")) {
    run.refused = `${use.tool} ${use.file_path ?? use.command ?? ""}`.trim();
    run.stop();
  }
  return result;
}

/** Claude Code says that a prompt is open, and not whose. */
export function noteWaiting(isOpen: boolean): void {
  isPromptOpen = isOpen;
  tellWaiting();
}

function tellWaiting(): void {
  for (const run of atWork()) {
    const waiting = isPromptOpen && run.toolsInUse > 0;
    if (waiting === run.waiting) continue;
    run.waiting = waiting;
    run.tell({ kind: "waiting", waiting }).catch(() => {});
  }
}

const NO_LOGIN = /^Failed to authenticate|^Not logged in|^Invalid API key|run \/login/i;

export async function endOf($: Engine, run: Run, { reason, answer }: TurnEnd): Promise<CallEnd> {
  const { instance, refused } = run;
  if (refused) return { kind: "refused", instance, detail: refused };
  if (run.isStopped) return STOPPED;
  if (reason === "answer") return { kind: "replied", instance, reply: run.handedBack ?? answer };
  if (reason === "aborted") return { kind: "unusable", reason: "You stopped the agent in Claude Code", advice: "" };
  // Claude Code's words for a failure are the agent's last message.
  const messages = await $.session.messages({ agentId: instance, last: 1 }).catch(() => []);
  const last = Array.isArray(messages) ? messages.at(-1) : undefined;
  const detail = (last?.role === "assistant" && last.text) || `Claude Code gave only this reason: ${reason}.`;
  if (!NO_LOGIN.test(detail)) return { kind: "failed", detail };
  const advice = `It said: ${detail}\nType /login, or check ANTHROPIC_API_KEY.`;
  return { kind: "unusable", reason: "Claude Code's login was refused", advice };
}
