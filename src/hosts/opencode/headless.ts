import { stripVTControlCharacters } from "node:util";
import {
  type AgentCall,
  type AgentReturn,
  type CallAgent,
  HostUnusable,
  RETRY_PATIENCE_MS,
} from "../headless/agent.ts";
import { itSaid } from "../headless/host-words.ts";
import { parseLine } from "../headless/parse-line.ts";
import { describeExit, type Exit } from "../headless/process.ts";
import { withScratch } from "../headless/scratch.ts";
import { type Launch, launch as launchVersion1 } from "./headless-command.ts";
import {
  activityOf,
  Event,
  errorOfRetry,
  explainError,
  explainRetry,
  summarise,
  withLoggedCause,
} from "./headless-events.ts";

/** Calls each agent as one `opencode run`. An instance is one of the host's sessions. */
export function opencodeCaller(binary: string, launch = launchVersion1): CallAgent {
  // Processes that start together race to set up opencode's database, so each waits until the one before it is up.
  let queue: Promise<void> = Promise.resolve();
  return async (call) => {
    const turn = queue;
    let letNextStart = () => {};
    queue = new Promise((resolve) => {
      letNextStart = resolve;
    });
    try {
      call.onActivity("starting opencode");
      await turn;
      return await callOpencode(binary, launch, call, letNextStart);
    } finally {
      letNextStart();
    }
  };
}

async function callOpencode(binary: string, launch: Launch, call: AgentCall, onUp: () => void): Promise<AgentReturn> {
  const stop = new AbortController();
  const events: Event[] = [];
  let waitedMs = 0;
  const onLine = (line: string) => {
    const event = parseLine(Event, line);
    if (!event) return;
    onUp();
    events.push(event);
    const activity = event.type === "ready" ? "waiting for the model" : activityOf(event, call.place.root);
    if (activity) call.onActivity(activity);
    if (event.type !== "retry") return;

    const first = event.attempt === 1;
    waitedMs = (first ? 0 : waitedMs) + Math.max(0, (event.next ?? 0) - Date.now());
    if (waitedMs > RETRY_PATIENCE_MS) {
      events.push({ ...event, type: "error", error: errorOfRetry(event) });
      stop.abort();
    } else if (first) call.onNotice(explainRetry(event));
  };
  const signal = AbortSignal.any([call.signal, stop.signal]);
  const exit = await withScratch((file) => launch(binary, call, file, { signal, onLine }));
  return judge(binary, call, events, exit);
}

async function judge(binary: string, call: AgentCall, events: Event[], exit: Exit): Promise<AgentReturn> {
  const { instance, reply, reason, error: reported, costUsd } = summarise(events);
  const failed = (detail: string): AgentReturn => ({ kind: "failed", detail, costUsd });
  const stderr = stripVTControlCharacters(exit.stderr).trim();
  const error = reported && withLoggedCause(reported, stderr);
  const told = (what: string) => events.some(({ type }) => type === what);
  if (told("lost")) return { kind: "lost" };
  if ((instance && !told("ready")) || stderr.includes("Falling back to default agent")) {
    const advice = `${itSaid(error?.message)}It needs plugins. Unset OPENCODE_PURE, or run \`opencode upgrade\`.`;
    throw new HostUnusable({ reason: "opencode did not load the agent", advice }, costUsd);
  }
  const asked = /permission requested: (.*); auto-rejecting/.exec(stderr)?.[1];
  if (reply !== undefined && instance) {
    const { resume } = call.action;
    return resume && instance !== resume ? { kind: "lost" } : { kind: "replied", instance, reply, costUsd };
  }
  if (call.signal.aborted) return failed("It was stopped.");
  // Only version 1 ends a run there.
  if (asked && !error) return failed(`opencode stopped to ask for a permission, which nobody can give here: ${asked}`);
  if (call.action.resume && !instance && stderr.includes("Session not found")) return { kind: "lost" };

  const trouble = error && explainError(error);
  // A worker that a limit cut short goes on from where it was.
  if (trouble && instance && costUsd) await call.onInstance(instance);
  if (trouble) throw new HostUnusable(trouble, costUsd);
  const detail = error?.message ?? error?.name ?? (exit.startError || stderr || describeExit(exit));
  // An opencode that is not ours may be setting up the database, so that is worth another try.
  if (events.length === 0 && !/database is locked|Failed query/i.test(detail)) {
    const advice = `${binary}: ${detail}\nCheck that \`opencode run hello\` works, or run \`opencode upgrade\`.`;
    throw new HostUnusable({ reason: "opencode did not start", advice });
  }
  return failed(`opencode gave no result: ${reason && !error && exit.code === 0 ? `it ended on "${reason}"` : detail}`);
}
