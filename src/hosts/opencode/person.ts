import type { EventOf, Ruling } from "../relay/vocabulary.ts";
import type { Part, UserMessage } from "./api.ts";
import type { Conversation } from "./conversation.ts";
import { typedText } from "./events.ts";
import type { Registry } from "./registry.ts";

const MAYBE_RESUME_BLOCK = /SESSION.*NEXT_ACTION/s;

export async function onCommand(registry: Registry, id: string, event: EventOf<"command">, parts: Part[]) {
  const { conversation } = await registry.locate(id);
  await conversation.meet();
  const ruling = await conversation.decide(event);
  if (ruling.decision.kind === "inform") conversation.briefing = undefined;
  parts.splice(0, parts.length, ...(await partsFor(conversation, ruling)));
}

export async function onMessage(conversation: Conversation, message: UserMessage, parts: Part[]): Promise<void> {
  conversation.voice = message;
  const text = typedText(parts);
  if (text === "") return;
  await conversation.meet();
  if (!conversation.bound && !MAYBE_RESUME_BLOCK.test(text)) return;
  const added = await partsFor(conversation, await conversation.decide({ kind: "message", text }));
  if (added.length === 0) return;
  // The content of an @file would put before the relay what it may not read.
  const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
  const { id, sessionID } = typed.at(-1) as Part;
  const placed = added.map((part, index) => ({ ...part, id: `${id}${index}`, sessionID, messageID: message.id }));
  parts.splice(0, parts.length, ...typed, ...placed);
}

async function partsFor(conversation: Conversation, { decision, notices }: Ruling): Promise<Part[]> {
  if (decision.kind === "show") {
    await conversation.show([...notices, decision.text]);
    // Only a throw keeps opencode from calling the model.
    throw new Error("cs-scientist has answered this itself.");
  }
  const parts: Part[] = [];
  if (notices.length > 0) parts.push({ type: "text", text: notices.join("\n"), ignored: true });
  if (decision.kind === "inform") parts.push({ type: "text", text: decision.text, synthetic: true });
  return parts;
}
