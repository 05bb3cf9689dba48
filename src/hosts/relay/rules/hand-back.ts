import { unbind } from "../binding.ts";
import { ending } from "../ending.ts";
import { takeNotices } from "../notices.ts";
import { askToRepeat } from "../question.ts";
import type { Session } from "../session.ts";
import { type EventOf, PASS, type Ruling } from "../vocabulary.ts";
import { takeUnsaid } from "./show-the-guides-answer.ts";

/** Ends the binding of a conversation that no longer drives. It outlives the session while an agent must be held back. */
export function handBack(
  { host, binding, place, state }: Session,
  { working, lastMessage, rehearsal }: EventOf<"stop">,
): Ruling {
  if (working.length > 0) return { decision: PASS, notices: takeNotices(host) };
  const words = binding.asking === "guest" ? "" : ending(place, state);
  const unsaid = takeUnsaid(host, lastMessage);
  if (unsaid) {
    return { decision: { kind: "nudge", text: askToRepeat((unsaid + words).trim()) }, notices: [] };
  }
  const notices = [...takeNotices(host), ...(lastMessage.includes(words) ? [] : [words])];
  if (!rehearsal) unbind(host);
  return { decision: PASS, notices };
}
