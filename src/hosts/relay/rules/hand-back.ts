import { unbind } from "../binding.ts";
import { closesWith, ending, endingMessage } from "../ending.ts";
import { noticesSize, takeNotices } from "../notices.ts";
import { askToRepeat } from "../question.ts";
import type { Session } from "../session.ts";
import { type Decision, type EventOf, PASS, type Ruling, show } from "../vocabulary.ts";
import { takeUnsaid } from "./show-the-guides-answer.ts";

/** Ends the binding of a conversation that no longer drives. It outlives the session while an agent must be held back. */
export function handBack(
  { host, binding, place, state }: Session,
  { working, lastMessage, rehearsal }: EventOf<"stop">,
): Ruling {
  if (working.length > 0) return { decision: PASS, notices: takeNotices(host) };
  const words = binding.asking === "guest" ? "" : endingMessage(place, state);
  const unsaid = takeUnsaid(host, lastMessage);
  if (unsaid) {
    return { decision: { kind: "nudge", text: askToRepeat((unsaid + words).trim()) }, notices: [] };
  }
  const notices = takeNotices(host);
  // A rehearsal's notices join the relay's message. Any others are shown as plain text.
  if (words && !closesWith(lastMessage, words)) notices.push(rehearsal ? words : ending(place, state));
  if (!rehearsal) unbind(host);
  return { decision: PASS, notices };
}

/** Where no notice can show the ending whole, code adds it to the relay's message, so that no caveat can be dropped. */
export function speakTheEnding({ host, binding, place, state }: Session, { text = "" }: EventOf<"speaking">): Decision {
  const words = endingMessage(place, state);
  const fitsANotice = words.length + noticesSize(host) <= host.displayLimit;
  return binding.asking === "guest" || fitsANotice || closesWith(text, words) ? PASS : show(words);
}
