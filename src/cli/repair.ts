import { isJob } from "../protocol/paths.ts";
import { mustBePerson } from "../runtime/authority.ts";
import { repair } from "../runtime/index.ts";
import { jobPlace } from "../runtime/jobs/job.ts";
import { witness } from "../runtime/witness.ts";
import { canRestore } from "../store/backup.ts";
import { findRoot, type Place } from "../store/project.ts";
import { fold, readJournal } from "../store/replay.ts";
import { folderOf, placeOf, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export async function repairCommand(options: SessionOptions & { journal?: "keep" | "discard" }): Promise<void> {
  const place = placeToRepair(options);
  if (options.journal) {
    // Who drives is read from the runtime's own lines: the others are what is in question.
    const { lines, known } = readJournal(place);
    const ours = lines.findIndex(({ hash }) => hash === known?.hash);
    mustBePerson(fold(ours < 0 ? lines : lines.slice(0, ours + 1)), "repair --journal");
  }
  const done = await repair(place, options);
  if (options.journal) await witness(place, "repair --journal");
  print(options, { session: place.id, notices: done }, done.join("\n"));
}

/** Also a session that was removed, and a skill's job, which no other command takes for a session. */
function placeToRepair(options: SessionOptions): Place {
  const { session: id = "" } = options;
  if (isJob({ id })) return jobPlace(findRoot(process.cwd()), id);
  const folder = folderOf(options);
  return canRestore(folder) ? folder : placeOf(options);
}
