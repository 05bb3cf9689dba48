// Puts every tool call of a bound conversation, and of our agents, to the guard.
import { homedir } from "node:os";
import { dirname, relative, resolve, sep } from "node:path";
import { isBound } from "../conversation/binding.ts";
import { decide } from "../conversation/decide.ts";
import { callOf } from "../opencode/events.ts";
import { matches, type ReadRule, withoutBarredLines } from "../opencode/searches.ts";
import type { Evaluation, ToolDone, ToolUse } from "./api.ts";
import type { Whose } from "./registry.ts";

/** All that our agents may call. `execute` runs code that calls further tools, which can move a session or edit. */
export const WORKERS_TOOLS = ["read", "glob", "grep", "write", "edit", "patch", "shell", "websearch", "webfetch"];

/** The calls under way that the guard has approved. A call's id is its model's, and unique only in its session. */
const approved = new Set<string>();
const keyOf = (sessionID: string, id: string | undefined): string => `${sessionID} ${id}`;

/** A throw denies the call, and the model reads its message. */
export async function beforeTool({ conversation: { host }, agent }: Whose, use: ToolUse): Promise<void> {
  if (!agent?.role && !isBound(host)) return;
  const locate = (path: string): string => resolve(host.cwd, path.replace(/^~(?=[\\/]|$)/, homedir));
  const call = callOf(use.tool, use.input ?? {}, use.input?.path, locate);
  const decision = await decide(host, { kind: "tool", agent, call });
  if (decision.kind === "deny") throw new Error(decision.reason);
  if (!agent?.role) return;
  if (!WORKERS_TOOLS.includes(use.tool)) throw new Error(`This role has no ${use.tool} tool.`);
  if (decision.kind === "run") use.input = { command: decision.command, timeout: decision.timeoutMs };
  if (use.input.background) throw new Error("Run it in the foreground: nothing of yours may outlast your task.");
  // The guard judges a command as if it ran where the agent stands.
  if (decision.kind !== "pass" && !use.input.workdir) approved.add(keyOf(use.sessionID, use.id));
}

export async function afterTool({ conversation: { context, host }, agent }: Whose, done: ToolDone): Promise<void> {
  const { sessionID, id, tool, result } = done;
  approved.delete(keyOf(sessionID, id));
  if (tool !== "grep" || !agent?.role || !result) return;
  // A child's own rules say again all that the user's say.
  const { permissions = [] } = await context.session.get({ sessionID });
  const rules = permissions
    .filter(({ action }) => matches(action, "read"))
    .map(({ resource, effect }): ReadRule => [resource, effect]);
  // The rules name a file of the project from where opencode was opened, and any other in full.
  const folders = [host.cwd, context.location.project.directory].filter((folder) => folder !== dirname(folder));
  const nameOf = (path: string): string =>
    folders.some((folder) => path.startsWith(folder + sep)) ? relative(host.cwd, path) : path;
  const found = typeof result.content === "string" ? result.content : result.content.map(({ text }) => text).join("\n");
  done.result = { ...result, content: withoutBarredLines(found, rules, nameOf) };
}

/** Spares the person a prompt. opencode does not come here with what their rules deny. */
export function onEvaluate(evaluation: Evaluation): void {
  if (approved.has(keyOf(evaluation.sessionID, evaluation.source?.id))) evaluation.effect = "allow";
}
