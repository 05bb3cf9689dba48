// Runs each agent as a child session of the conversation. Unlike the task tool, this leaves an @file in a prompt as text.
import type { Services } from "../conversation/serve.ts";
import type { Call, CallEnd } from "../conversation/vocabulary.ts";
import { RETRY_PATIENCE_MS } from "../headless/agent.ts";
import type { BusEvent, HostError, Message, UserMessage } from "./api.ts";
import type { Conversation } from "./conversation.ts";
import { endOnError } from "./failures.ts";
import type { Registry } from "./registry.ts";

/** An abort that comes before the child's turn has begun does nothing. */
const ABORT_AGAIN_MS = 500;

export function agentCaller(registry: Registry, conversation: Conversation): Services["callAgent"] {
  const { session } = registry.client;
  return async (call, tell, stopped) => {
    const instance = await childFor(registry, conversation, call);
    if (instance === null) return { kind: "lost" };
    registry.adopt(conversation, { instance, role: call.role });
    await tell({ kind: "started", instance });

    const path = { id: instance };
    const model = namedModel(call) ?? conversation.model;
    const seen: Seen = {};
    const prompts = new Map<string | undefined, string>();
    let giveUp = () => {};
    registry.listeners.set(instance, async ({ type, properties }: BusEvent) => {
      const { id, permission, patterns = [], requestID, reply, status, error } = properties;
      if (type === "session.error") seen.error ??= error;
      if (type === "permission.asked") prompts.set(id, `${permission} ${patterns.join(", ")}`);
      if (type === "permission.replied" && reply === "reject") seen.refused ??= prompts.get(requestID);
      if (type === "permission.replied") prompts.delete(requestID);
      if (type.startsWith("permission.")) await tell({ kind: "waiting", waiting: prompts.size > 0 });
      if (status?.type === "retry" && (status.next ?? 0) > Date.now() + RETRY_PATIENCE_MS) {
        seen.longWait = status;
        giveUp();
      }
    });
    const parts = [{ type: "text", text: call.prompt }];
    const turn = session.prompt({ path, body: { agent: call.role, model, variant: model?.variant, parts } });
    let aborting: NodeJS.Timeout | undefined;
    try {
      const stop = new Promise<void>((resolve) => {
        giveUp = resolve;
      });
      if (!(await Promise.race([turn, stopped, stop]))) {
        const abort = () => void session.abort({ path }).catch(() => {});
        aborting = setInterval(abort, ABORT_AGAIN_MS);
        abort();
      }
      const { data, error } = await turn;
      const failure = data ? data.info.error : (seen.error ?? error);
      if (seen.longWait) return waitTooLong(seen.longWait);
      return data && !failure ? endOf(instance, data, seen) : endOnError(failure, call.role, model);
    } finally {
      clearInterval(aborting);
      registry.listeners.delete(instance);
    }
  };
}

/** What only the child's events tell. */
interface Seen {
  /** The cause, where the server answers only that the log has it. */
  error?: HostError;
  refused?: string;
  longWait?: BusEvent["properties"]["status"];
}

/** Null if the instance to resume is gone. */
async function childFor({ client }: Registry, { host }: Conversation, call: Call): Promise<string | null> {
  const { data: known } = await client.session.get({ path: { id: call.resume ?? host.conversation } });
  if (call.resume) return known?.parentID === host.conversation ? known.id : null;
  // What is forbidden to the conversation is forbidden to its agents, as with the task tool.
  const permission = known?.permission?.filter(({ action }) => action === "deny");
  const body = { parentID: host.conversation, title: call.label, agent: call.role, permission };
  const { data, error } = await client.session.create({ body });
  if (!data) throw new Error(`opencode did not start the agent: ${error?.data?.message ?? error?.name}`);
  return data.id;
}

function namedModel({ model }: Call): UserMessage["model"] | undefined {
  const [, providerID, modelID] = model?.match(/^([^/]+)\/(.+)$/) ?? [];
  return providerID && modelID ? { providerID, modelID } : undefined;
}

function endOf(instance: string, { info, parts }: Message, { refused }: Seen): CallEnd {
  // A refusal with a message goes to the agent, which works on.
  if (refused && info.finish === "tool-calls") return { kind: "refused", instance, detail: refused };
  if (info.role !== "assistant" || ["tool-calls", "length"].includes(info.finish ?? "")) {
    return { kind: "failed", detail: `opencode ended the agent's turn on "${info.finish}".` };
  }
  const texts = parts.filter(({ type }) => type === "text").map(({ text }) => text);
  return { kind: "replied", instance, reply: texts.join("\n") };
}

function waitTooLong({ message, next }: NonNullable<Seen["longWait"]>): CallEnd {
  return { kind: "unusable", reason: "opencode was told to wait", advice: `It said: ${message}`, resetsAt: next };
}
