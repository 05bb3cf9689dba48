// No hook can refuse a stop. The last one that opencode waits for comes when a text ends, before anyone knows whether a
// tool call follows. So the stop is rehearsed there, and takes effect when the step has ended without one.
import type { BusEvent, Message } from "./api.ts";
import type { Conversation } from "./conversation.ts";
import type { Registry } from "./registry.ts";

const NUDGE = "cs-scientist-nudge";
const INTERRUPTED = "Stopped. Type /cs-scientist resume to go on, or /cs-scientist pause to get the conversation back.";

/** Gives the text with what the runtime has to tell the person at its end, where `opencode run` prints it too. */
export async function onRelayText(conversation: Conversation, text: string): Promise<string> {
  const stop = { kind: "stop", working: [] as string[], lastMessage: text, rehearsal: true } as const;
  const { decision, notices } = await conversation.decide(stop);
  if (decision.kind === "nudge" && !conversation.heldOpen) {
    conversation.heldOpen = true;
    await conversation.post({ type: "text", text: decision.text, synthetic: true, metadata: { [NUDGE]: true } });
  }
  conversation.words = notices.length > 0 ? afterWords(text, notices.join("\n\n")) : text;
  return conversation.words;
}

/** Hides from the model each nudge for a stop that did not come. */
export function dropNeedlessNudges(messages: Message[]): void {
  let calledTool = false;
  const kept = messages.filter(({ info, parts }) => {
    if (info.role === "assistant") calledTool = parts.some(({ type }) => type === "tool");
    return !(calledTool && parts.some(({ metadata }) => metadata?.[NUDGE]));
  });
  if (kept.length < messages.length) messages.splice(0, messages.length, ...kept);
}

export async function onEvent(registry: Registry, { type, properties }: BusEvent): Promise<void> {
  const { part, error, status, sessionID = part?.sessionID ?? "" } = properties;
  const errand = type === "session.error" ? registry.errandOf(sessionID) : undefined;
  // An agent whose context overflows is compacted and goes on.
  if (errand && error?.name !== "ContextOverflowError") errand.failed = true;
  if (part?.callID && part.state?.status === "error") {
    await registry.close(part.callID)?.conversation.decide({ kind: "call_failed", call: part.callID, lost: false });
  }

  const conversation = registry.conversations.get(sessionID);
  if (!conversation) return;
  if (part?.type === "step-finish") await endStep(conversation, part.reason);
  else if (type === "session.status") conversation.busy = status?.type !== "idle";
  else if (type === "session.error") conversation.interrupted = error?.name === "MessageAbortedError";
  else if (type === "session.compacted") await conversation.brief("compacted");
  else if (type === "session.idle") await rest(conversation);
}

async function endStep(conversation: Conversation, reason: string | undefined): Promise<void> {
  const { words, heldOpen, compacting } = conversation;
  Object.assign(conversation, { words: "", heldOpen: false, compacting: false });
  if (reason === "tool-calls" || compacting || !conversation.bound) return;
  const { decision, notices } = await conversation.decide({ kind: "stop", working: [], lastMessage: words });
  conversation.owed = decision.kind === "nudge" && !heldOpen ? decision.text : undefined;
  conversation.unshown.push(...notices);
}

/** A message added any earlier would make opencode call the model again. */
async function rest(conversation: Conversation): Promise<void> {
  const { owed, unshown } = conversation;
  const interrupted = conversation.interrupted && !conversation.skipped;
  Object.assign(conversation, {
    owed: undefined,
    interrupted: false,
    skipped: false,
    unshown: [],
    heldOpen: false,
    compacting: false,
  });
  await conversation.show(interrupted && conversation.bound ? [...unshown, INTERRUPTED] : unshown);
  if (owed && !interrupted) await conversation.wake(owed);
}
