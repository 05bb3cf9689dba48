import { EXIT } from "../protocol/fault.ts";
import { pause } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export async function pauseCommand(options: SessionOptions): Promise<number> {
  const place = placeToSteer(options, "pause");
  await witness(place, "pause");
  await pause(place);
  print(
    options,
    { session: place.id, status: "paused" },
    `Paused. To go on: cs-scientist resume --session ${place.id}`,
  );
  return EXIT.done;
}
