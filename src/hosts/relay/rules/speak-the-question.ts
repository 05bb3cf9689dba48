import { rmSync } from "node:fs";
import type { HumanAction } from "../../../protocol/action.ts";
import { writeWhole } from "../../../store/files.ts";
import { readScratch, scratchPath } from "../binding.ts";
import { actionsToSend } from "../next-step.ts";
import { openQuestion, questionOf, typedForm } from "../question.ts";
import type { Session } from "../session.ts";
import { type Decision, PASS, show } from "../vocabulary.ts";

const SPOKEN = "spoken";
const DRAWING_MS = 3000;

/** Puts a free-text question on the screen as the relay's own words, where a lesson reads best. */
export function speakTheQuestion({ host, binding, place, state }: Session): Decision {
  const action = openQuestion(state);
  // A message is drawn as Markdown, which would change a command that a choice is about.
  if (!action || action.options || actionsToSend(state).length > 0 || state.asks.length > 0) return PASS;
  // The late report of an agent can wake the relay once more, with the question still on the screen.
  if (binding.shown === action.id || readScratch(host, SPOKEN) === action.id) return PASS;
  const question = typedForm(questionOf(place, action), action);
  writeWhole(scratchPath(host, SPOKEN), action.id);
  return show(question);
}

/** Whether the question has been spoken. The host reports the end of a turn while it is still drawing. */
export async function wasSpoken(
  { host, binding }: Session,
  action: HumanAction,
  lastMessage: string,
): Promise<boolean> {
  if (!host.speaks || action.options) return false;
  if (binding.shown === action.id) return true;
  const path = scratchPath(host, SPOKEN);
  const deadline = Date.now() + (lastMessage.trim() === "" ? 0 : DRAWING_MS);
  while (readScratch(host, SPOKEN) !== action.id && Date.now() < deadline)
    await new Promise((wake) => setTimeout(wake, 20));
  const spoken = readScratch(host, SPOKEN) === action.id;
  rmSync(path, { force: true });
  return spoken;
}
