import { checkHealth, checklistText } from "../extras/health/checklist.ts";
import { markSeen } from "../extras/health/news.ts";
import { EXIT } from "../protocol/fault.ts";
import { findRoot } from "../store/project.ts";
import { leadThroughOffers } from "./health-offers.ts";
import { CANCELLED } from "./interruption.ts";
import { notify, print } from "./output.ts";
import { onTerminal } from "./person.ts";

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
