// Runs each agent call as a child session of the conversation.
import { isToolless, type Role } from "../../protocol/roles.ts";
import type { Tell } from "../conversation/serve.ts";
import type { Call, CallEnd } from "../conversation/vocabulary.ts";
import type { BusEvent, Context, Model, Request } from "./api.ts";
import type { Conversation } from "./conversation.ts";
import { failureOf, NO_AGENT, notAModel } from "./failures.ts";
import { ROLE } from "./marks.ts";
import { usersRules } from "./permissions.ts";
import { WORKERS_TOOLS } from "./tools.ts";

interface Child {
  tell: Tell;
  /** What each permission prompt that is open asks for, by its id. */
  prompts: Map<string, string>;
  refused?: string;
}

/** The children at work, by session id. */
const running = new Map<string, Child>();

export async function callChild(
  parent: Conversation,
  call: Call,
  tell: Tell,
  stopped: Promise<void>,
): Promise<CallEnd> {
  const { session, agent } = parent.context;
  const role = await agent.get({ agentID: call.role }).catch(() => null);
  if (!role) return NO_AGENT;
  const conversation = await session.get({ sessionID: parent.id });
  const model = call.model === null ? (role.data.model ?? conversation.model) : modelNamed(call.model);
  if (model === null) return notAModel(call.model);

  const before = call.resume
    ? await session.get({ sessionID: call.resume }).catch(() => null)
    : await session.create({
        parentID: parent.id,
        agent: call.role,
        title: call.label,
        model,
        metadata: { [ROLE]: call.role },
        permissions: usersRules(role.data.permissions, conversation.permissions ?? []),
      });
  // The guard finds an agent's binding through its parent, so another conversation's child is of no use here.
  if (before?.parentID !== parent.id) return { kind: "lost" };
  const sessionID = before.id;
  if (call.resume && model) await session.switchModel({ sessionID, model });

  const child: Child = { tell, prompts: new Map() };
  running.set(sessionID, child);
  let wasStopped = false;
  void stopped.then(() => (wasStopped = true));
  try {
    await tell({ kind: "started", instance: sessionID });
    await session.prompt({ sessionID, text: call.prompt });
    await Promise.race([session.wait({ sessionID }), stopped.then(() => session.interrupt({ sessionID }))]);
    await session.wait({ sessionID });
  } finally {
    running.delete(sessionID);
  }

  const history = await session.context({ sessionID });
  const costUsd = (await session.get({ sessionID })).cost - before.cost;
  const { outcome, error } = history.findLast(({ type }) => type === "idle") ?? {};
  if (outcome === "succeeded") {
    const parts = history.findLast(({ type }) => type === "assistant")?.content ?? [];
    const reply = parts.flatMap(({ type, text }) => (type === "text" ? [text] : [])).join("\n");
    return { kind: "replied", instance: sessionID, reply, costUsd };
  }
  if (child.refused) return { kind: "refused", instance: sessionID, detail: child.refused, costUsd };
  return failureOf(error, costUsd, wasStopped);
}

function modelNamed(name: string): Model | null {
  const [, providerID, id, variant] = /^([^/]+)\/([^#]+)(?:#(.+))?$/.exec(name) ?? [];
  return providerID && id ? { providerID, id, variant } : null;
}

export async function beforeChildRequest(context: Context, role: Role, request: Request): Promise<void> {
  const { sessionID } = request;
  // A service that starts again takes up every child that was at work, and a finished background command wakes one.
  if (!running.has(sessionID)) {
    await context.session.interrupt({ sessionID });
    await new Promise(() => {});
  }
  const toolless = isToolless(role);
  for (const name of Object.keys(request.tools))
    if (toolless || !WORKERS_TOOLS.includes(name)) delete request.tools[name];
  // opencode gives even an agent with no tools the project's AGENTS.md and a description of the machine.
  if (toolless)
    request.system = [{ type: "text", text: (await context.agent.get({ agentID: role })).data.system ?? "" }];
}

export async function onPermission({ type, data }: BusEvent): Promise<void> {
  const child = running.get(data.sessionID);
  if (!child) return;
  const id = data.requestID ?? data.id ?? "";
  if (type === "permission.asked") child.prompts.set(id, `${data.action} ${data.resources?.join(", ")}`);
  else {
    // A refusal with words for the agent lets it go on, and then it ends as any other.
    child.refused = data.reply === "reject" ? (child.refused ?? child.prompts.get(id)) : undefined;
    child.prompts.delete(id);
  }
  await child.tell({ kind: "waiting", waiting: child.prompts.size > 0 });
}
