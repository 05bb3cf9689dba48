// The program behind opencode 2's side of the plugin file. It runs inside opencode's server, which is not Node.
import { join } from "node:path";
import { roleOf } from "../opencode/events.ts";
import type { BusEvent, Context, Of } from "./api.ts";
import { beforeChildRequest, onPermission } from "./children.ts";
import { addCommands } from "./commands.ts";
import { beforeChildRetry } from "./failures.ts";
import { onMessage, onStored } from "./person.ts";
import { knownConversation, locate } from "./registry.ts";
import { beforeShell, expectShell } from "./shells.ts";
import { afterTool, beforeTool, onEvaluate } from "./tools.ts";
import { beforeRequest, beforeTitle, dropPrivate, onInterrupted } from "./turns.ts";

const EVENTS = [
  "plugin.updated",
  "session.inbox.enqueued",
  "session.execution.interrupted",
  "session.deleted",
  "permission.asked",
  "permission.replied",
];

/** opencode calls this once for each folder that it is opened in, and calls the result when it unloads the plugin. */
export async function setup(context: Context, { binDir, stateDir }: { binDir: string; stateDir: string }) {
  const { session, tool } = context;
  const skillsDir = join(binDir, "../../commands");
  const whose = ({ sessionID }: Of) => locate(context, stateDir, sessionID);

  await tool.hook("execute.before", async (use) => {
    const owner = await whose(use);
    await beforeTool(owner, use);
    expectShell(owner, use, binDir);
  });
  await tool.hook("execute.after", async (done) => afterTool(await whose(done), done));
  await context.permission.hook("evaluate", onEvaluate);
  await context.shell.hook("create.before", beforeShell);

  await session.hook("prompt", async (message) => {
    const { conversation, agent } = await whose(message);
    if (!agent) await onMessage(conversation, message, skillsDir);
  });
  await session.hook("context", async (request) => {
    const { conversation, agent } = await whose(request);
    const role = roleOf(agent?.role);
    if (role) await beforeChildRequest(context, role, request);
    else if (!agent) await beforeRequest(conversation, request);
  });
  await session.hook("title", async (request) => beforeTitle((await whose(request)).conversation, request));
  await session.hook("retry", async (retry) => {
    if ((await whose(retry)).agent?.role) beforeChildRetry(retry);
  });
  await session.hook("compaction", dropPrivate);
  await session.hook("generate", dropPrivate);

  const addCommandsAgain = await addCommands(context, skillsDir);

  const unloaded = new AbortController();
  async function listen(): Promise<void> {
    for await (const event of context.event.subscribe({ types: EVENTS, signal: unloaded.signal }))
      (event.type === "plugin.updated" ? addCommandsAgain() : onEvent(context, event)).catch(() => {});
  }
  listen().catch(() => {});
  return () => unloaded.abort();
}

async function onEvent(context: Context, event: BusEvent): Promise<void> {
  const { type, data } = event;
  if (type === "session.inbox.enqueued") return onStored(data.inboxID ?? "");
  if (type.startsWith("permission.")) return onPermission(event);
  const conversation = knownConversation(data.sessionID);
  if (conversation?.context !== context) return;
  if (type === "session.deleted") await conversation.close();
  else if (data.reason === "user") await onInterrupted(conversation);
}
