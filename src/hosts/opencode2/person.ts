// What the person types: commands, triggers and answers.
import { isBound } from "../conversation/binding.ts";
import { isRuntimeCommand } from "../conversation/command-names.ts";
import { mayResume, parseTrigger } from "../conversation/triggers/parse.ts";
import type { HostEvent } from "../conversation/vocabulary.ts";
import type { Incoming } from "./api.ts";
import type { Conversation } from "./conversation.ts";
import { PRIVATE, SKILL } from "./marks.ts";

/** opencode says nothing of a message that it fails to store. */
const STORE_PATIENCE_MS = 2000;

/** By message id. */
const awaitingStore = new Map<string, () => void>();

/** A hook cannot turn a message away. So one that code has taken is marked, and turns.ts keeps it from the model. */
export async function onMessage(conversation: Conversation, message: Incoming): Promise<void> {
  const event = eventOf(conversation, message);
  const decision = event && (await conversation.decide(event));
  if (decision?.kind !== "show") return;
  const { text } = message.prompt;
  // What is never stored cannot reach a model, even with this plugin gone.
  const kept = decision.withheld ? "+ask" : event?.kind === "skill" ? `/${event.name}` : text;
  Object.assign(message, { prompt: { text: kept }, metadata: { [PRIVATE]: true }, delivery: "steer" });
  conversation.reply(decision.text, whenStored(message.messageID));
}

function eventOf({ host }: Conversation, { prompt, metadata }: Incoming): HostEvent | null {
  const skill = metadata?.[SKILL];
  if (typeof skill === "string") return { kind: "skill", name: skill };
  const { text } = prompt;
  const [, name, words = ""] = /^\s*\/(\S+)\s?(.*)$/s.exec(text) ?? [];
  if (isRuntimeCommand(name)) return { kind: "command", name, text: words };
  return isBound(host) || parseTrigger(text) || mayResume(text) ? { kind: "message", text } : null;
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
