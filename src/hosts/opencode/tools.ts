import { LONGEST_TIMER_MS } from "../../protocol/time.ts";
import type { Args, Part, ToolInput, ToolOutput, UserMessage } from "./api.ts";
import type { Conversation } from "./conversation.ts";
import { answerOf, callOf } from "./events.ts";
import type { Errand, Registry } from "./registry.ts";

/** A throw denies the call, and the model reads its message. */
export async function beforeTool(registry: Registry, input: ToolInput, args: Args): Promise<void> {
  const { conversation, agent } = await registry.locate(input.sessionID);
  if (!conversation.bound && !agent?.role) return refuseStrayRole(registry, input, args);
  const call = callOf(input, args, conversation.host.cwd);
  const { decision, notices } = await conversation.decide({ kind: "tool", agent, call });
  await conversation.show(notices);
  switch (decision.kind) {
    case "pass":
      return refuseStrayRole(registry, input, args);
    case "deny":
      throw new Error(decision.reason);
    case "run":
      return replace(args, {
        command: decision.command,
        timeout: decision.timeoutMs,
        description: "Call the cs-scientist runtime",
      });
    case "ask": {
      const options = decision.question.options.map((label) => ({ label, description: "" }));
      return replace(args, { questions: [{ question: decision.question.text, header: "cs-scientist", options }] });
    }
    case "dispatch":
    case "resume":
      return send(conversation, registry, { call: input.callID, order: decision }, args);
  }
}

/** A role's leave to write outranks the user's settings, and only an action confines it. */
function refuseStrayRole({ installed }: Registry, { tool }: ToolInput, { subagent_type: role }: Args): void {
  if (tool !== "task" || !installed.some((name) => name === role)) return;
  throw new Error(`${role} works only in a session, which the person starts with /cs-scientist. Use another agent.`);
}

async function send(
  conversation: Conversation,
  registry: Registry,
  { call, order }: Pick<Errand, "call" | "order">,
  args: Args,
): Promise<void> {
  const id = order.kind === "resume" ? order.instance : undefined;
  // Given an id that it does not know, the task tool would start a new agent and say nothing.
  if (id && !(await conversation.client.session.get({ path: { id } })).data) {
    await conversation.decide({ kind: "call_failed", call, lost: true });
    throw new Error(`opencode no longer has that agent. ${""}`);
  }
  registry.errands.set(call, { call, conversation, order, reply: { message: "", text: "" }, failed: false });
  // The task tool inlines every @path in its prompt. So it carries the call's id, and `beginErrand` swaps the words in.
  replace(args, { subagent_type: order.role, description: order.label, prompt: call, ...(id && { task_id: id }) });
}

export async function beginErrand(registry: Registry, errand: Errand, id: string, message: UserMessage, parts: Part[]) {
  const { conversation, order, call } = errand;
  parts.splice(0, parts.length, { ...parts[0], type: "text", text: order.prompt });
  const [, providerID, modelID] = (order.kind === "dispatch" && order.model?.match(/^([^/]+)\/(.+)$/)) || [];
  if (providerID && modelID) message.model = { providerID, modelID };
  const stop = () => void conversation.client.session.abort({ path: { id } }).catch(() => {});
  errand.timer = setTimeout(stop, Math.min(order.timeoutMs, LONGEST_TIMER_MS)).unref();
  await conversation.decide({ kind: "agent_started", agent: registry.adopt(errand, id), call });
}

export async function afterTool(registry: Registry, input: ToolInput, output: ToolOutput): Promise<void> {
  const errand = registry.close(input.callID);
  if (errand) {
    const { conversation, instance, order, failed, reply, call } = errand;
    await conversation.decide(
      instance && !failed
        ? { kind: "agent_finished", agent: { instance, role: order.role }, reply: reply.text }
        : { kind: "call_failed", call, lost: false },
    );
    // The relay has no use for an agent's words, and cannot be swayed by what it never reads.
    output.output = "";
    return;
  }
  const conversation = registry.conversations.get(input.sessionID);
  const answered = input.tool === "question" && answerOf(input, output);
  if (!answered || !conversation?.bound) return;
  const { decision, notices } = await conversation.decide(answered);
  if (decision.kind === "inform") output.output = decision.text;
  await conversation.show(notices);
}

/** opencode keeps its own reference to the arguments. */
function replace(args: Args, by: Args): void {
  for (const key of Object.keys(args)) delete args[key];
  Object.assign(args, by);
}
