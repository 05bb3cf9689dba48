import { EXIT } from "../protocol/fault.ts";
import { statusJson, statusText, takeInGoalEdits } from "../runtime/status.ts";
import { placeOf, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export async function statusCommand(options: SessionOptions): Promise<number> {
  const place = placeOf(options);
  await takeInGoalEdits(place);
  print(options, options.json && statusJson(place), options.json ? "" : statusText(place));
  return EXIT.done;
}
