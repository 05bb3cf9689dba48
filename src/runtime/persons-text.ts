import type { Turn } from "../engine/turn.ts";
import type { Ref } from "../protocol/action.ts";
import { badInput } from "../protocol/fault.ts";
import { howToRaise } from "../protocol/settings.ts";

export function personsText(turn: Turn, command: string, text: string): Ref {
  const limit = turn.state.settings.limits.topic_bytes;
  if (!text.trim()) throw badInput(`The text is empty. Use: cs-scientist ${command} "TEXT"`);
  if (Buffer.byteLength(text) > limit)
    throw badInput(`The text is over ${limit} bytes. Shorten it, or ${howToRaise("topic_bytes")}.`);
  return turn.keep(`${command}.md`, text);
}
