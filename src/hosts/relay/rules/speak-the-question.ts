import { rmSync } from "node:fs";
import type { HumanAction } from "../../../protocol/action.ts";
import { readIfThere, scratchPath, writeWhole } from "../binding.ts";
import { actionsToSend } from "../next-step.ts";
import { openQuestion, questionOf, typedForm } from "../question.ts";
import type { Session } from "../session.ts";
import { type Decision, type Host, PASS, show } from "../vocabulary.ts";

const SPOKEN = "spoken";
const DRAWING_MS = 3000;

/** Puts a free-text question on the screen as the relay's own words, where a lesson reads best. */
export function speakTheQuestion({ host, place, state }: Session): Decision {
  const action = openQuestion(state);
  // A message is drawn as Markdown, which would change a command that a choice is about.
  if (!action || action.options || actionsToSend(state).length > 0) return PASS;
  if (readIfThere(scratchPath(host, SPOKEN)) === action.id) return PASS;
  const question = typedForm(questionOf(place, action), action);
  writeWhole(scratchPath(host, SPOKEN), action.id);
  return show(question);
}

/** Whether the question was spoken in the turn that is ending. The host reports the end while it is still drawing. */
export async function wasSpoken(host: Host, action: HumanAction, lastMessage: string): Promise<boolean> {
  if (!host.speaks || action.options) return false;
  const path = scratchPath(host, SPOKEN);
  const deadline = Date.now() + (lastMessage.trim() === "" ? 0 : DRAWING_MS);
  while (readIfThere(path) !== action.id && Date.now() < deadline) await new Promise((wake) => setTimeout(wake, 20));
  const spoken = readIfThere(path) === action.id;
  rmSync(path, { force: true });
  return spoken;
}
