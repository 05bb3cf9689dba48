// Runs each agent as a child session of the conversation. Unlike the task tool, this leaves an @file in a prompt as text.
import type { Services } from "../conversation/serve.ts";
import type { Call, CallEnd } from "../conversation/vocabulary.ts";
import { RETRY_PATIENCE_MS } from "../headless/agent.ts";
import type { Message, SessionInfo, UserMessage } from "./api.ts";
import { Child } from "./child.ts";
import type { Conversation } from "./conversation.ts";
import { endOnError } from "./failures.ts";
import type { Registry } from "./registry.ts";

/** opencode shows an agent's prompt only in its own conversation, so one that is left this long may be out of sight. */
const UNSEEN_AFTER_MS = 20_000;

export function agentCaller(registry: Registry, conversation: Conversation): Services["callAgent"] {
  const { client, listeners } = registry;
  return async (call, tell, stopped) => {
    const before = await sessionFor(registry, conversation, call);
    if (!before) return { kind: "lost" };
    const instance = before.id;
    registry.adopt(conversation, { instance, role: call.role });
    await tell({ kind: "started", instance });

    const child = new Child(client, instance);
    let limit: CallEnd | undefined;
    let reminder: NodeJS.Timeout | undefined;
    const remind = () => conversation.callBack("An agent waits for your permission").catch(() => {});
    listeners.set(instance, async (event) => {
      child.note(event);
      if (event.type.startsWith("permission.")) {
        const waiting = child.prompts.size > 0;
        clearTimeout(reminder);
        if (waiting) reminder = setTimeout(remind, UNSEEN_AFTER_MS);
        await tell({ kind: "waiting", waiting });
        // A run answers only for the children that it saw created, and would wait for ever on one of an earlier run.
        const reply = call.resume && replyOfRun();
        if (reply) await child.answerPrompts(reply);
      }
      const { type, attempt, message, next = 0 } = event.properties.status ?? {};
      if (type !== "retry") return;
      if (next > Date.now() + RETRY_PATIENCE_MS) {
        limit = {
          kind: "unusable",
          reason: "opencode was told to wait",
          advice: `It said: ${message}`,
          resetsAt: next,
        };
        child.stop();
      } else if (attempt === 1) await conversation.board.show(`opencode is trying again, after this error: ${message}`);
    });
    try {
      const model = namedModel(call) ?? conversation.model;
      const parts = [{ type: "text", text: call.prompt }];
      void stopped.then(() => child.stop());
      const { message, error } = await child.run({ agent: call.role, model, variant: model?.variant, parts });
      const end =
        limit ?? (message && !error ? endOf(instance, message, child.refused) : endOnError(error, child.wasStopped));
      const cost = (await client.session.get({ path: { id: instance } })).data?.cost;
      return cost === undefined ? end : Object.assign({ costUsd: cost - (before.cost ?? 0) }, end);
    } finally {
      clearTimeout(reminder);
      listeners.delete(instance);
    }
  };
}

/** Undefined if the instance to resume is gone. */
async function sessionFor({ client }: Registry, { host }: Conversation, call: Call): Promise<SessionInfo | undefined> {
  const { data: known } = await client.session.get({ path: { id: call.resume ?? host.conversation } });
  if (call.resume) return known?.parentID === host.conversation ? known : undefined;
  if (!known) throw new Error("opencode no longer has the conversation.");
  // What is forbidden to the conversation is forbidden to its agents, as with the task tool.
  const permission = known.permission?.filter(({ action }) => action === "deny");
  const body = { parentID: known.id, title: call.label, agent: call.role, permission };
  const { data, error } = await client.session.create({ body });
  if (!data) throw new Error(`opencode did not start the agent: ${error?.data?.message ?? error?.name}`);
  return data;
}

function namedModel({ model }: Call): UserMessage["model"] | undefined {
  const [, providerID, modelID] = model?.match(/^([^/]+)\/(.+)$/) ?? [];
  return providerID && modelID ? { providerID, modelID } : undefined;
}

function endOf(instance: string, { info, parts }: Message, refused: string | undefined): CallEnd {
  // A refusal with a message goes to the agent, which works on.
  if (refused && info.finish === "tool-calls") return { kind: "refused", instance, detail: refused };
  if (!info.finish || ["tool-calls", "length"].includes(info.finish))
    return { kind: "failed", detail: `opencode cut the agent's turn short (${info.finish ?? "aborted"}).` };
  const texts = parts.filter(({ type }) => type === "text").map(({ text }) => text);
  return { kind: "replied", instance, reply: texts.join("\n") };
}

/** How `opencode run` answers a permission prompt, or null outside one. */
function replyOfRun(): "once" | "reject" | null {
  const { argv } = process;
  if (!argv.includes("run")) return null;
  return ["--auto", "--yolo", "--dangerously-skip-permissions"].some((flag) => argv.includes(flag)) ? "once" : "reject";
}
