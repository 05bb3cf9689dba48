// What the person types, and what they do to a conversation.
import { unbind } from "../conversation/binding.ts";
import { mayResume, parseTrigger } from "../conversation/triggers/parse.ts";
import { type Decision, type EventOf, PASS } from "../conversation/vocabulary.ts";
import { agentCaller } from "./agents.ts";
import type { BusEvent, Part, UserMessage } from "./api.ts";
import { isBoard } from "./board.ts";
import type { Conversation } from "./conversation.ts";
import { typedText, withoutRunQuotes } from "./events.ts";
import type { Registry } from "./registry.ts";

const EVENT = "cs-scientist-event";

/** A command as the person sees it. It carries its event to `onMessage`, the first hook to know the agent and model. */
export function commandPart(event: EventOf<"command" | "skill">, words: string): Part {
  return { type: "text", text: `/${event.name} ${words}`.trim(), ignored: true, metadata: { [EVENT]: event } };
}

export async function onMessage(registry: Registry, conversation: Conversation, message: UserMessage, parts: Part[]) {
  if (parts.some(isBoard)) return;
  const { host, turn, board } = conversation;
  conversation.model = message.model;
  host.planMode = message.agent === "plan";
  const decision = await decisionOn(conversation, parts);
  if (!decision) return;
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
}

/** Null for a message that the person did not type. */
async function decisionOn(conversation: Conversation, parts: Part[]): Promise<Decision | null> {
  const command = parts.find(({ metadata }) => metadata?.[EVENT])?.metadata?.[EVENT] as EventOf<"command" | "skill">;
  const text = withoutRunQuotes(typedText(parts));
  if (!command && text === "") return null;
  await conversation.meet();
  if (!command && !conversation.bound && !parseTrigger(text) && !mayResume(text)) return PASS;
  return conversation.decide(command ?? { kind: "message", text });
}

export async function onEvent(registry: Registry, event: BusEvent): Promise<void> {
  const { info, sessionID = "" } = event.properties;
  await registry.listeners.get(sessionID)?.(event);
  const conversation = registry.conversations.get(sessionID);
  if (!conversation) return;
  if (event.type === "session.idle") conversation.turn.modelAtWork = false;
  if (event.type === "session.deleted" && conversation.bound) await close(conversation);
  if (event.type === "message.updated" && info?.error && conversation.turn.wasInterrupted(info.parentID)) {
    await pause(conversation);
  }
}

async function pause(conversation: Conversation): Promise<void> {
  if (!conversation.atWork || !conversation.bound) return;
  const decision = await conversation.decide({ kind: "command", name: "cs-scientist", text: "pause" });
  if (decision.kind === "show") await conversation.board.show(decision.text);
}

async function close(conversation: Conversation): Promise<void> {
  await conversation.decide({ kind: "closed" });
  await conversation.workDone();
  unbind(conversation.host);
}
