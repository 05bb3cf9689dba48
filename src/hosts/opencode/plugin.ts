// The program behind opencode's plugin file. It runs inside opencode, whose runtime is not Node.
import { delimiter, relative, resolve } from "node:path";
import { isToolless, ROLES } from "../../protocol/roles.ts";
import { isRuntimeCommand } from "../conversation/command-names.ts";
import type { Args, BusEvent, Config, Context, Message, Part, ToolInput, UserMessage } from "./api.ts";
import { configure, readRules } from "./config.ts";
import { roleOf } from "./events.ts";
import { commandPart, onEvent, onMessage } from "./person.ts";
import { Registry } from "./registry.ts";
import { commandWords } from "./run-quotes.ts";
import { withoutBarredLines } from "./searches.ts";
import { fillSkill, hasUsedSkill, isSkill } from "./skills.ts";
import { beforeTool } from "./tools.ts";

type In<More = unknown> = { sessionID: string } & More;

/** opencode starts its plugins anew when its settings change, while the loops and their agents go on. */
const registries = new Map<string, Registry>();

export function hooks(context: Context, { binDir, stateDir }: { binDir: string; stateDir: string }) {
  const registry = registries.get(context.directory) ?? new Registry(context, stateDir);
  registries.set(context.directory, registry);
  let agents: Config["agent"];

  /** The conversations in which a skill was used. Their agents' shells need the command too. */
  const skilled = new Set<string>();
  const runsSkill = async (id: string | undefined): Promise<boolean> =>
    id !== undefined && skilled.size > 0 && skilled.has((await registry.locate(id)).conversation.host.conversation);

  return {
    async config(config: Config) {
      configure(config);
      agents = config.agent;
      registry.installed = Object.keys(ROLES).filter((role) => agents?.[role]?.hidden);
    },

    // opencode does not wait for this hook, so a rejection would go unhandled.
    event: ({ event }: { event: BusEvent }) => onEvent(registry, event).catch(() => {}),

    async "command.execute.before"(input: In<{ command: string; arguments: string }>, { parts }: { parts: Part[] }) {
      const name = input.command;
      const text = commandWords(name, input.arguments);
      if (isRuntimeCommand(name)) {
        parts.splice(0, parts.length, commandPart({ kind: "command", name, text }, text));
      } else if (isSkill(parts)) {
        fillSkill(name, text, parts);
        parts.unshift(commandPart({ kind: "skill", name }, text));
      }
    },

    async "chat.message"({ sessionID }: In, { message, parts }: { message: UserMessage; parts: Part[] }) {
      const { conversation, agent } = await registry.locate(sessionID);
      if (!agent) await onMessage(registry, conversation, message, parts);
    },

    "tool.execute.before": (input: ToolInput, { args }: { args: Args }) => beforeTool(registry, input, args),

    async "tool.execute.after"({ tool, sessionID }: ToolInput, result: { output: string }) {
      const role = registry.roleOf(sessionID);
      if (tool !== "grep" || !role) return;
      const { data } = await context.client.session.get({ path: { id: sessionID } });
      const nameOf = (path: string) => relative(context.worktree, resolve(context.directory, path));
      result.output = withoutBarredLines(result.output, readRules(agents?.[role]?.permission, data), nameOf);
    },

    async "shell.env"({ sessionID }: In, { env }: { env: Record<string, string> }) {
      if (registry.roleOf(sessionID) || (await runsSkill(sessionID)))
        env.PATH = [binDir, env.PATH ?? process.env.PATH].join(delimiter);
    },

    async "experimental.chat.system.transform"({ sessionID }: In, { system }: { system: string[] }) {
      const role = roleOf(registry.roleOf(sessionID));
      // opencode gives even an agent with no tools the project's AGENTS.md and a description of the machine.
      if (role && isToolless(role)) system.splice(0, system.length, agents?.[role]?.prompt ?? "");
    },

    async "experimental.chat.messages.transform"(_: unknown, { messages }: { messages: Message[] }) {
      const id = messages[0]?.info.sessionID ?? "";
      if (hasUsedSkill(messages)) skilled.add((await registry.locate(id)).conversation.host.conversation);
      const conversation = registry.conversations.get(id);
      await conversation?.turn.beforeModel(messages, () => conversation.workDone());
    },

    async "experimental.session.compacting"({ sessionID }: In) {
      const conversation = registry.conversations.get(sessionID);
      if (conversation) conversation.turn.compacting = true;
    },
  };
}
