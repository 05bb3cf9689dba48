import type { Turn } from "../engine/turn.ts";
import type { Ref } from "../protocol/action.ts";
import { badInput } from "../protocol/fault.ts";
import { howToRaise } from "../protocol/settings.ts";

export function personsText(turn: Turn, command: string, text: string): Ref {
  const limit = turn.state.settings.limits.topic_bytes;
  if (!text.trim()) throw badInput(`The text is empty. Use: cs-scientist ${command} "TEXT"`);
  if (Buffer.byteLength(text) > limit)
    throw badInput(`The text is over ${limit} bytes. Shorten it, or ${howToRaise("topic_bytes")}.`);
  return turn.keep(`${command}.md`, maskTyped(turn, text));
}

export const MASKED_NOTICE =
  "Your text holds what looks like a secret, which is masked in the session and in prompts. " +
  "If the work needs it, put it in an environment variable and name that.";

export function maskTyped(turn: Turn, text: string): string {
  const bytes = Buffer.from(text);
  const masked = turn.world.mask?.(bytes, true) ?? bytes;
  if (masked === bytes) return text;
  turn.announce(MASKED_NOTICE);
  return Buffer.from(masked).toString();
}
