import { badInput, EXIT } from "../protocol/fault.ts";
import type { Priority } from "../protocol/records.ts";
import { changeGoal } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { printNotice } from "./output.ts";

interface GoalOptions extends SessionOptions {
  priority?: Priority;
  reason?: string;
  until?: string;
}

export async function goalCommand(verb: string, words: string[], options: GoalOptions): Promise<number> {
  if (verb !== "add" && verb !== "done" && verb !== "block") {
    throw badInput(`"${verb}" is not something to do with a goal. Use: cs-scientist goal add|done|block TEXT`);
  }
  const place = placeToSteer(options, "goal");
  await witness(place, "goal");
  const { priority, reason, until } = options;
  const line = await changeGoal(place, { verb, text: words.join(" "), priority, reason, until });
  printNotice(options, place.id, line);
  return EXIT.done;
}
