// opencode starts a turn for every message. One that code has taken is held while the runtime works, so that the
// conversation looks busy and Esc reaches it, and is then ended just before its model request.
import { isBound } from "../conversation/binding.ts";
import { isAtWork } from "../conversation/loops.ts";
import type { Entry, Request } from "./api.ts";
import type { Conversation } from "./conversation.ts";
import { isPrivate, SKILL, WITHHELD } from "./marks.ts";

const TITLE_LENGTH = 60;
const RESTARTED = "opencode was restarted, which stopped the session's agents. Type /cs-scientist resume to go on.";

/** The turn that is being held in each conversation. */
const held = new WeakMap<Conversation, Request>();

/** How many turns were ended here that opencode has yet to report. It reports them as it does the person's Esc. */
const ended = new WeakMap<Conversation, number>();
const countEnded = (conversation: Conversation, more: number) =>
  ended.set(conversation, (ended.get(conversation) ?? 0) + more);

export function dropPrivate(request: Request): void {
  request.messages = request.messages.filter((message) => !isPrivate(message));
}

export async function beforeRequest(conversation: Conversation, request: Request): Promise<void> {
  conversation.usedSkill ||= request.messages.some(({ metadata }) => metadata?.[SKILL]);
  if (!conversation.met && !request.messages.some(isPrivate)) return;
  dropPrivate(request);
  if (!isOnlyPrivate(await conversation.context.session.context({ sessionID: conversation.id }))) return;
  held.set(conversation, request);
  await tellOfRestart(conversation);
  while (conversation.work.size > 0) await Promise.all(conversation.work);
  if (held.get(conversation) === request) await endTurn(conversation);
  // opencode has abandoned this hook. To return would risk the request.
  await new Promise(() => {});
}

/** Whether the model has nothing to answer: no message of the person's to it, and no tool result. */
function isOnlyPrivate(history: Entry[]): boolean {
  const start = history.findLastIndex(({ type }) => type === "idle" || type === "assistant");
  const fresh = history.slice(start + 1);
  if (history[start]?.finish === "tool-calls") return false;
  return fresh.some(isPrivate) && fresh.every((entry) => entry.type !== "user" || isPrivate(entry));
}

/** The conversations that have been told. */
const told = new WeakSet<Conversation>();

/** A service that starts again takes up the turns that were under way. */
async function tellOfRestart(conversation: Conversation): Promise<void> {
  if (conversation.met || told.has(conversation) || !isBound(conversation.host)) return;
  told.add(conversation);
  await conversation.show(RESTARTED);
}

/** With `resume`, what has come in meanwhile gets a turn of its own. */
async function endTurn(conversation: Conversation): Promise<void> {
  held.delete(conversation);
  countEnded(conversation, 1);
  const { interrupted } = await conversation.context.session.interrupt({ sessionID: conversation.id, resume: true });
  if (!interrupted) countEnded(conversation, -1);
}

export async function onInterrupted(conversation: Conversation): Promise<void> {
  if (ended.get(conversation)) return void countEnded(conversation, -1);
  held.delete(conversation);
  if (!isAtWork(conversation.host)) return;
  const decision = await conversation.decide({ kind: "command", name: "cs-scientist", text: "pause" });
  if (decision.kind === "show") conversation.reply(decision.text);
}

/** opencode would have a model name the conversation for its first message. An empty title leaves it unnamed for now. */
export async function beforeTitle(conversation: Conversation, request: Request): Promise<void> {
  const history = await conversation.context.session.context({ sessionID: conversation.id });
  const messages = history.filter(({ type }) => type === "user");
  if (!messages[0] || !isPrivate(messages[0])) return;
  const { text = "" } = messages.find(({ text }) => text !== WITHHELD) ?? {};
  request.result = text
    .replace(/^\/cs-scientist /, "")
    .replace(/\s+/g, " ")
    .slice(0, TITLE_LENGTH);
}
