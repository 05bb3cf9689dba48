import { EXIT } from "../protocol/fault.ts";
import { redo } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { printNotice } from "./output.ts";

export async function redoCommand(phase: string, options: SessionOptions): Promise<number> {
  const place = placeToSteer(options, "redo");
  await witness(place, "redo");
  printNotice(options, place.id, `The session is back in ${await redo(place, phase)}. The work so far stays on disk.`);
  return EXIT.done;
}
