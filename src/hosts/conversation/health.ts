import { checkHealth, checklistText, type Offer, summaryText } from "../../extras/health/checklist.ts";
import { markSeen } from "../../extras/health/news.ts";
import { beginDialogue, type Exchange, newOffers, takeReply } from "../../extras/health/offers.ts";
import { badInput } from "../../protocol/fault.ts";
import { findRoot } from "../../store/project.ts";
import { bind, type HealthBinding, unbind } from "./binding.ts";
import { askWhatToDo } from "./opening.ts";
import { boundPlace } from "./take-session.ts";
import { type Decision, type Host, show } from "./vocabulary.ts";

const COMMAND = "/cs-scientist check";
const HOW = "Type yes or no; any other message goes to the model as usual.";

export async function checkProject(host: Host, rest: string): Promise<Decision> {
  if (rest.trim() !== "") throw badInput(`Type ${COMMAND} with nothing after it.`);
  const driven = boundPlace(host);
  const health = await checkHealth(driven?.root ?? findRoot(host.cwd));
  markSeen(health);
  const list = checklistText(health);
  if (health.offers.length === 0) return show(list);
  // A conversation has one binding, and the session's must not give way.
  if (driven) return show(`${list}\n\nTo add some of this, type /cs-scientist pause and then ${COMMAND}.`);
  return present(host, beginDialogue(health.root, health.offers, [list]), false);
}

/** What the opening shows and offers. */
export async function glance(root: string): Promise<{ lines: string[]; offers: Offer[] }> {
  const health = await checkHealth(root);
  return { lines: markSeen(health) ? [summaryText(health, COMMAND)] : [], offers: newOffers(health) };
}

/** Ends at the menu that it was chosen from. */
export async function checkFromMenu(host: Host): Promise<Decision> {
  const health = await checkHealth(findRoot(host.cwd));
  return present(host, beginDialogue(health.root, health.offers, [checklistText(health)]), true);
}

/** Null if the message is no reply: the offers are then dropped, and the message is an ordinary one. */
export async function continueCheck(host: Host, binding: HealthBinding, text: string): Promise<Decision | null> {
  const exchange = takeReply(binding.dialogue, text, COMMAND);
  if (exchange) return present(host, exchange, binding.fromMenu);
  unbind(host);
  return null;
}

async function present(host: Host, { said, open, cancelled }: Exchange, fromMenu: boolean): Promise<Decision> {
  if (open) {
    bind(host, { stage: "health", dialogue: open.dialogue, fromMenu });
    return show([...said, open.dialogue.answers ? open.question : `${open.question}\n${HOW}`].join("\n\n"));
  }
  unbind(host);
  if (fromMenu && !cancelled) return askWhatToDo(host, said);
  return show(said.join("\n\n") || "The health check is over.");
}
