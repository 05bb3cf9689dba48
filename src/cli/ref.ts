import { EXIT } from "../protocol/fault.ts";
import { ref } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { printNotice } from "./output.ts";

export async function refCommand(location: string, options: SessionOptions): Promise<number> {
  const place = placeToSteer(options, "ref");
  await witness(place, "ref");
  await ref(place, location, process.cwd());
  printNotice(options, place.id, `${location} will be read before the next step.`);
  return EXIT.done;
}
