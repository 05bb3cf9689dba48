import { checkHealth, checklistText, type Offer } from "../extras/health/checklist.ts";
import { markSeen } from "../extras/health/news.ts";
import { beginDialogue, type Exchange, takeReply } from "../extras/health/offers.ts";
import { EXIT, errorCode } from "../protocol/fault.ts";
import { findRoot } from "../store/project.ts";
import { CANCELLED } from "./interruption.ts";
import { notify, print } from "./output.ts";
import { CONSENT, choose, onTerminal } from "./person.ts";
import { readLines } from "./read-lines.ts";
import { wrap } from "./wrap.ts";

export async function checkCommand(options: { json?: boolean }): Promise<number> {
  const health = await checkHealth(findRoot(process.cwd()));
  if (!options.json) markSeen(health);
  print(options, health, checklistText(health));
  if (options.json || health.offers.length === 0) return EXIT.done;
  // A pager that reads the list would fight a prompt for the keyboard.
  if (onTerminal() && process.stdout.isTTY) {
    return (await leadThroughOffers(health.root, health.offers)) ? EXIT.done : CANCELLED;
  }
  notify(['On a terminal, "cs-scientist check" offers to add some of this. Nothing was written.']);
  return EXIT.done;
}

/** False if the person pressed Ctrl-C. */
export async function leadThroughOffers(root: string, offers: Offer[]): Promise<boolean> {
  let interrupted = false;
  try {
    let exchange: Exchange | null = beginDialogue(root, offers);
    while (exchange?.open) {
      const { dialogue, question } = exchange.open;
      sayWrapped(["", question]);
      const reply = dialogue.answers
        ? await readLines(process.stdin, process.stderr, new AbortController().signal)
        : await choose("Your choice:", CONSENT);
      interrupted = reply === null;
      exchange = takeReply(dialogue, reply ?? "cancel", "cs-scientist check");
      sayWrapped(exchange?.said ?? []);
    }
  } catch (error) {
    if (!errorCode(error)) throw error;
    sayWrapped([`The health check cannot keep your replies, and asks no more (${(error as Error).message}).`]);
  }
  return !interrupted;
}

function sayWrapped(lines: string[]): void {
  notify(lines.map((line) => wrap(line, process.stderr.columns || 80)));
}
