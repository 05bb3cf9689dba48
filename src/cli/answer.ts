import { MANUAL } from "../protocol/action.ts";
import { EXIT } from "../protocol/fault.ts";
import { decodeText } from "../protocol/text.ts";
import { answer } from "../runtime/index.ts";
import { peek } from "../store/load.ts";
import { placeToSteer, type SessionOptions } from "./options.ts";
import { notify, print } from "./output.ts";
import { readStdin } from "./stdin.ts";

export async function answerCommand(id: string, text: string | undefined, options: SessionOptions): Promise<number> {
  const place = placeToSteer(options, "answer");
  const given = text ?? decodeText(await readStdin(peek(place).settings.limits.topic_bytes));
  const { notices } = await answer(place, id, MANUAL, given);
  notify(notices);
  const { driver, outcome } = peek(place);
  const then = outcome ?? `Run: cs-scientist ${driver?.kind === "manual" ? "next" : "resume"}`;
  print(options, { session: place.id, action: id, accepted: true, notices }, `${id} answered. ${then}`);
  return EXIT.done;
}
