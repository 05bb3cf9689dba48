import { MANUAL } from "../protocol/action.ts";
import { EXIT } from "../protocol/fault.ts";
import { bug } from "../runtime/index.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { printNotice } from "./output.ts";

export async function bugCommand(words: string[], options: SessionOptions): Promise<number> {
  const place = placeToSteer(options, "bug");
  await bug(place, words.join(" "), MANUAL);
  printNotice(options, place.id, `Reopened. To go on: cs-scientist resume --session ${place.id}`);
  return EXIT.done;
}
