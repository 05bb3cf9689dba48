import { EXIT } from "../protocol/fault.ts";
import { mustBePersonIn } from "../runtime/allow-commands.ts";
import { abort } from "../runtime/index.ts";
import { witness } from "../runtime/witness.ts";
import { dropBackup } from "../store/backup.ts";
import { giveUp, goneSession } from "../store/gone.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { folderOf, placeToSteer, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export async function abortCommand(options: SessionOptions): Promise<number> {
  const folder = folderOf(options);
  if (goneSession(folder)) return forget(folder, options);
  const place = placeToSteer(options, "abort");
  await witness(place, "abort");
  await abort(place);
  const { status, outcome } = peek(place);
  print(options, { session: place.id, status, outcome }, outcome ?? "");
  return EXIT.done;
}

function forget(place: Place, options: SessionOptions): number {
  mustBePersonIn(place.root, "abort");
  giveUp(place);
  dropBackup(place);
  const outcome = `${place.id} was deleted, and is now given up. The copy of its record is deleted too.`;
  print(options, { session: place.id, status: "aborted", outcome }, outcome);
  return EXIT.done;
}
