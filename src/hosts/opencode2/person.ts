// What the person types: commands, triggers and answers.
import { isBound } from "../conversation/binding.ts";
import { isRuntimeCommand } from "../conversation/command-names.ts";
import { mayResume, parseTrigger } from "../conversation/triggers/parse.ts";
import type { HostEvent } from "../conversation/vocabulary.ts";
import { withoutRunQuotes } from "../opencode/run-quotes.ts";
import type { Incoming } from "./api.ts";
import { readSkill } from "./commands.ts";
import type { Conversation } from "./conversation.ts";
import { PRIVATE, SKILL, WITHHELD } from "./marks.ts";

/** opencode says nothing of a message that it fails to store. */
const STORE_PATIENCE_MS = 2000;

/** By message id. */
const awaitingStore = new Map<string, () => void>();

/** A hook cannot turn a message away. So one that code has taken is marked, and turns.ts keeps it from the model. */
export async function onMessage(conversation: Conversation, message: Incoming, skillsDir: string): Promise<void> {
  const { host, context } = conversation;
  const text = withoutRunQuotes(message.prompt.text, isBound(host));
  const [, name = "", words = ""] = /^\s*\/(\S+)\s?(.*)$/s.exec(text) ?? [];
  const skill = readSkill(skillsDir, name);
  let event: HostEvent = { kind: "message", text };
  if (skill) event = { kind: "skill", name };
  else if (isRuntimeCommand(name)) event = { kind: "command", name, text: words };
  else if (!isBound(host) && !parseTrigger(text) && !mayResume(text)) return;

  const decision = await conversation.decide(event);
  if (decision.kind === "show") {
    // What is never stored cannot reach a model, even with this plugin gone.
    const prompt = { text: decision.withheld ? WITHHELD : text };
    Object.assign(message, { prompt, metadata: { [PRIVATE]: true }, delivery: "steer" });
    conversation.reply(decision.text, whenStored(message.messageID));
  } else if (skill) {
    // With no description, the person sees only what they typed.
    const { sessionID, delivery } = message;
    message.metadata = { ...message.metadata, [SKILL]: name };
    await context.session.synthetic({ sessionID, delivery, text: skill.filledWith(words), resume: false });
  }
}

/** A reply must come after the message on the screen. */
function whenStored(id: string): Promise<unknown> {
  return new Promise<void>((stored) => {
    awaitingStore.set(id, stored);
    setTimeout(stored, STORE_PATIENCE_MS);
  }).finally(() => awaitingStore.delete(id));
}

export function onStored(id: string): void {
  awaitingStore.get(id)?.();
}
