import { counts } from "../conversation/triggers/counts.ts";
import { mayResume, parseTrigger } from "../conversation/triggers/parse.ts";
import type { EventOf, Ruling } from "../conversation/vocabulary.ts";
import type { Part, UserMessage } from "./api.ts";
import type { Conversation } from "./conversation.ts";
import { typedText, withoutRunQuotes } from "./events.ts";

/** opencode makes a message of the parts next, and `onMessage` carries out the ruling. */
export async function onCommand(conversation: Conversation, event: EventOf<"command">, parts: Part[]): Promise<void> {
  await conversation.meet();
  conversation.commanded = await conversation.decide(event);
  if (conversation.commanded.decision.kind === "inform") conversation.briefing = undefined;
  parts.splice(0, parts.length, { type: "text", text: `/${event.name} ${event.text}`.trim(), ignored: true });
}

export async function onMessage(conversation: Conversation, message: UserMessage, parts: Part[]): Promise<void> {
  conversation.voice = message;
  const text = withoutRunQuotes(typedText(parts));
  const trigger = parseTrigger(text);
  const triggered = trigger !== null && (await counts(conversation.host, trigger));
  const ruling = await rulingOn(conversation, text, triggered);
  const forTheModel = ruling ? ruling.decision.kind !== "show" : text !== "";
  // opencode adds a message to the turn that is under way, even to one that is about to be ended.
  if (ruling || forTheModel) await conversation.skipping;
  // No turn may be skipped from here on, though opencode has yet to say that this one has begun.
  if (forTheModel) Object.assign(conversation, { answered: false, busy: true });
  if (!ruling) return;
  const { decision, notices } = ruling;
  if (decision.kind !== "show" && decision.kind !== "inform") return conversation.show(notices);

  // The content of an @file would put before the relay what it may not read.
  const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
  const ignored = typed.map((part) => ({ ...part, ignored: true }));
  if (decision.kind === "show") {
    parts.splice(0, parts.length, ...ignored);
    // A turn that is under way goes on. A new one has nothing to ask the model.
    conversation.answered ||= !conversation.busy;
    return conversation.show([...notices, decision.text]);
  }
  const { id, sessionID, messageID } = typed.at(-1) as Part;
  const forTheRelay = { id: `${id}0`, sessionID, messageID, type: "text", text: decision.text, synthetic: true };
  // A trigger's words, like a command's, were for the runtime.
  parts.splice(0, parts.length, ...(triggered ? ignored : typed), forTheRelay);
  await conversation.show(notices);
}

async function rulingOn(conversation: Conversation, text: string, triggered: boolean): Promise<Ruling | undefined> {
  if (text === "") {
    const { commanded } = conversation;
    conversation.commanded = undefined;
    return commanded;
  }
  await conversation.meet();
  if (!conversation.bound && !triggered && !mayResume(text)) return undefined;
  return conversation.decide({ kind: "message", text });
}

/** Ends a turn just before its model call. A throw would do that too, but opencode reports one as a server error. */
export async function skipTheModel(conversation: Conversation | undefined): Promise<void> {
  if (!conversation?.answered) return;
  conversation.answered = false;
  conversation.skipped = true;
  const abort = conversation.client.session.abort({ path: { id: conversation.host.conversation } });
  conversation.skipping = abort.catch(() => {});
  await abort;
}
