import type { Offer } from "../extras/health/checklist.ts";
import { beginDialogue, type Exchange, takeReply } from "../extras/health/offers.ts";
import { errorCode } from "../protocol/fault.ts";
import { notify } from "./output.ts";
import { CONSENT, choose } from "./person.ts";
import { readLines } from "./read-lines.ts";
import { wrap } from "./wrap.ts";

/** False if the person pressed Ctrl-C. */
export async function leadThroughOffers(root: string, offers: Offer[]): Promise<boolean> {
  let interrupted = false;
  try {
    let exchange: Exchange | null = beginDialogue(root, offers);
    while (exchange?.open) {
      const { dialogue, question } = exchange.open;
      say(["", question]);
      const reply = dialogue.answers
        ? await readLines(process.stdin, process.stderr, new AbortController().signal)
        : await choose("Your choice:", CONSENT);
      interrupted = reply === null;
      exchange = takeReply(dialogue, reply ?? "cancel", "cs-scientist check");
      say(exchange?.said ?? []);
    }
  } catch (error) {
    if (!errorCode(error)) throw error;
    say([`The health check cannot keep your replies, and asks no more (${(error as Error).message}).`]);
  }
  return !interrupted;
}

function say(lines: string[]): void {
  notify(lines.map((line) => wrap(line, process.stderr.columns || 80)));
}
