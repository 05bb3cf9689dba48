import { EXIT } from "../protocol/fault.ts";
import { hint } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { printNotice } from "./output.ts";

export async function hintCommand(words: string[], options: SessionOptions): Promise<number> {
  const place = placeToSteer(options, "hint");
  await witness(place, "hint");
  await hint(place, words.join(" "));
  printNotice(options, place.id, "Every later worker and critic will get your hint.");
  return EXIT.done;
}
