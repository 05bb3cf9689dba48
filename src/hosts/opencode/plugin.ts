// The program behind opencode's plugin file. It runs inside opencode, whose runtime is not Node.
import { delimiter } from "node:path";
import { isToolless, ROLES } from "../../protocol/roles.ts";
import { isRuntimeCommand } from "../conversation/command-names.ts";
import type { Args, BusEvent, Config, Context, Message, Part, ToolInput, ToolOutput, UserMessage } from "./api.ts";
import { configure } from "./config.ts";
import { roleOf, typedText } from "./events.ts";
import { onCommand, onMessage, skipTheModel } from "./person.ts";
import { Registry } from "./registry.ts";
import { hasUsedSkill, isSkill, onSkill } from "./skills.ts";
import { afterTool, beforeTool, beginErrand } from "./tools.ts";
import { dropNeedlessNudges, onEvent, onRelayText } from "./turns.ts";

type In<More = unknown> = { sessionID: string } & More;

export function hooks(context: Context, { binDir, stateDir }: { binDir: string; stateDir: string }) {
  const registry = new Registry(context, stateDir);
  let agents: Config["agent"];
  const boundAs = (id: string) => {
    const conversation = registry.conversations.get(id);
    return conversation?.bound ? conversation : undefined;
  };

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
      if (isRuntimeCommand(name)) {
        const { conversation } = await registry.locate(input.sessionID);
        await onCommand(conversation, { kind: "command", name, text: input.arguments }, parts);
      } else if (isSkill(parts)) {
        await onSkill((await registry.locate(input.sessionID)).conversation, name, input.arguments, parts);
      }
    },

    async "chat.message"({ sessionID }: In, { message, parts }: { message: UserMessage; parts: Part[] }) {
      const errand = registry.errands.get(typedText(parts));
      if (errand && !errand.instance) return beginErrand(registry, errand, sessionID, message, parts);
      const { conversation, agent } = await registry.locate(sessionID);
      if (!agent) await onMessage(conversation, message, parts);
    },

    "tool.execute.before": (input: ToolInput, { args }: { args: Args }) => beforeTool(registry, input, args),
    "tool.execute.after": (input: ToolInput, output: ToolOutput) => afterTool(registry, input, output),

    async "shell.env"({ sessionID }: In, { env }: { env: Record<string, string> }) {
      if (boundAs(sessionID) || registry.roleOf(sessionID) || (await runsSkill(sessionID)))
        env.PATH = [binDir, env.PATH ?? process.env.PATH].join(delimiter);
    },

    async "experimental.chat.system.transform"({ sessionID }: In, { system }: { system: string[] }) {
      const role = roleOf(registry.roleOf(sessionID));
      const briefing = boundAs(sessionID)?.briefing;
      // opencode gives even an agent with no tools the project's AGENTS.md and a description of the machine.
      if (role && isToolless(role)) system.splice(0, system.length, agents?.[role]?.prompt ?? "");
      else if (briefing) system.push(briefing);
    },

    async "experimental.chat.messages.transform"(_: unknown, { messages }: { messages: Message[] }) {
      dropNeedlessNudges(messages);
      const id = messages[0]?.info.sessionID ?? "";
      if (hasUsedSkill(messages)) skilled.add((await registry.locate(id)).conversation.host.conversation);
      await skipTheModel(registry.conversations.get(id));
    },

    async "experimental.session.compacting"({ sessionID }: In) {
      const conversation = registry.conversations.get(sessionID);
      if (conversation) conversation.compacting = true;
    },

    async "experimental.text.complete"({ sessionID, messageID }: In<{ messageID: string }>, output: { text: string }) {
      const errand = registry.errandOf(sessionID);
      if (errand) {
        const earlier = errand.reply.message === messageID ? `${errand.reply.text}\n` : "";
        errand.reply = { message: messageID, text: earlier + output.text };
      }
      const conversation = boundAs(sessionID);
      if (conversation && !conversation.compacting) output.text = await onRelayText(conversation, output.text);
    },
  };
}
