// What the person types, and what they do to a conversation.
import { setTimeout as sleep } from "node:timers/promises";
import { unbind } from "../conversation/binding.ts";
import { mayResume, parseTrigger } from "../conversation/triggers/parse.ts";
import { type Decision, type EventOf, type HostEvent, PASS } from "../conversation/vocabulary.ts";
import { agentCaller } from "./agents.ts";
import type { BusEvent, Part, UserMessage } from "./api.ts";
import { isBoard } from "./board.ts";
import type { Conversation } from "./conversation.ts";
import { eventOfText, typedText } from "./events.ts";
import type { Registry } from "./registry.ts";
import { withoutRunQuotes } from "./run-quotes.ts";

const EVENT = "cs-scientist-event";
const SLOW_MS = 1000;
const RECONNECT_MS = 200;

/** A command as the person sees it. It carries its event to `onMessage`, the first hook to know the agent and model. */
export function commandPart(event: EventOf<"command" | "skill">, words: string): Part {
  return { type: "text", text: `/${event.name} ${words}`.trim(), ignored: true, metadata: { [EVENT]: event } };
}

export async function onMessage(registry: Registry, conversation: Conversation, message: UserMessage, parts: Part[]) {
  if (parts.some(isBoard)) return;
  const { host, turn, board } = conversation;
  conversation.model = message.model;
  host.planMode = message.agent === "plan";
  const began = Date.now();
  const decision = await decisionOn(conversation, parts);
  if (!decision) return;
  // A mode's slow callback holds up opencode's server, which then drops its idle connections. The client must see that first.
  if (Date.now() - began > SLOW_MS) await sleep(RECONNECT_MS);
  await turn.release();
  if (decision.kind !== "show") {
    turn.modelAtWork = true;
    return;
  }
  // The content of an @file goes too, or the next ordinary message would bring it to the model.
  const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
  parts.splice(0, parts.length, ...typed.map((part) => ({ ...part, ignored: true })));
  await board.openBelow(message);
  await board.show(decision.text);
  conversation.serve(agentCaller(registry, conversation));
  await nameForSession(registry, conversation);
}

/** Null for a message that the person did not type. */
async function decisionOn(conversation: Conversation, parts: Part[]): Promise<Decision | null> {
  const command = parts.find(({ metadata }) => metadata?.[EVENT])?.metadata?.[EVENT] as HostEvent | undefined;
  const typed = typedText(parts);
  if (!command && typed === "") return null;
  await conversation.meet();
  const text = withoutRunQuotes(typed, conversation.bound);
  const event = command ?? eventOfText(text);
  if (event.kind === "message" && !conversation.bound && !parseTrigger(text) && !mayResume(text)) return PASS;
  return conversation.decide(event);
}

/** No model is asked for a title, and the person needs one to find the conversation again. */
async function nameForSession({ client }: Registry, { host }: Conversation): Promise<void> {
  const path = { id: host.conversation };
  const place = (await import("../conversation/take-session.ts")).boundPlace(host);
  if (place && (await client.session.get({ path })).data?.title.startsWith("New session - "))
    await client.session.update({ path, body: { title: place.id } });
}

export async function onEvent(registry: Registry, event: BusEvent): Promise<void> {
  const { info, sessionID = "" } = event.properties;
  await registry.listeners.get(sessionID)?.(event);
  if (event.type === "session.created" && !info?.parentID) {
    for (const other of registry.conversations.values())
      if (other.atWork) await other.callBack("cs-scientist is still at work");
  }
  const conversation = registry.conversations.get(sessionID);
  if (!conversation) return;
  if (event.type === "session.idle") conversation.turn.modelAtWork = false;
  if (event.type === "session.deleted" && conversation.bound) await close(conversation);
  if (event.type === "message.updated" && info?.error?.name === "MessageAbortedError")
    await onAbort(conversation, info.parentID);
}

/** Esc pauses the session. */
async function onAbort(conversation: Conversation, parent: string | undefined): Promise<void> {
  const { board, turn } = conversation;
  if (!parent || parent !== board.messageId || !turn.wasInterrupted(parent)) return;
  if (!conversation.atWork || !conversation.bound) return;
  const decision = await conversation.decide({ kind: "command", name: "cs-scientist", text: "pause" });
  if (decision.kind === "show") await board.show(decision.text);
}

async function close(conversation: Conversation): Promise<void> {
  await conversation.decide({ kind: "closed" });
  await conversation.workDone();
  unbind(conversation.host);
}
