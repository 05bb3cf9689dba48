import { resolve } from "node:path";
import type { Args, ToolInput } from "./api.ts";
import { callOf } from "./events.ts";
import type { Registry } from "./registry.ts";

/** A throw denies the call, and the model reads its message. */
export async function beforeTool(registry: Registry, input: ToolInput, args: Args): Promise<void> {
  const { conversation, agent } = await registry.locate(input.sessionID);
  if (!conversation.bound && !agent?.role) return refuseStrayRole(registry, input, args);
  const call = callOf(input.tool, args, args.filePath, (path) => resolve(conversation.host.cwd, path));
  const decision = await conversation.decide({ kind: "tool", agent, call });
  if (decision.kind === "deny") throw new Error(decision.reason);
  if (decision.kind !== "run") return refuseStrayRole(registry, input, args);
  replace(args, {
    command: decision.command,
    timeout: decision.timeoutMs,
    description: "Call the cs-scientist runtime",
  });
}

/** A role's leave to write outranks the user's settings, and only an action confines it. */
function refuseStrayRole({ installed }: Registry, { tool }: ToolInput, { subagent_type: role }: Args): void {
  if (tool !== "task" || !installed.some((name) => name === role)) return;
  throw new Error(`${role} works only in a session, which the person starts with /cs-scientist. Use another agent.`);
}

/** opencode keeps its own reference to the arguments. */
function replace(args: Args, by: Args): void {
  for (const key of Object.keys(args)) delete args[key];
  Object.assign(args, by);
}
