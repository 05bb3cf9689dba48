import { EXIT } from "../protocol/fault.ts";
import { abort } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import { peek } from "../store/load.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export async function abortCommand(options: SessionOptions): Promise<number> {
  const place = placeToSteer(options, "abort");
  await witness(place, "abort");
  await abort(place);
  const { status, outcome } = peek(place);
  print(options, { session: place.id, status, outcome }, outcome ?? "");
  return EXIT.done;
}
