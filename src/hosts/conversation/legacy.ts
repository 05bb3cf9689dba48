import { continueFolder } from "../../extras/plugin-import/continue.ts";
import { continuationOf } from "../../runtime/no-journal.ts";
import type { Place } from "../../store/project.ts";
import { mustMayWrite } from "./session.ts";
import { refuseSecondSession, resumeSession } from "./take-session.ts";
import { alsoShow, type Decision, type Host } from "./vocabulary.ts";

/** Resumes a folder with no journal, as the session that continues it. */
export async function resumeFolder(host: Host, folder: Place): Promise<Decision> {
  mustMayWrite(host);
  if (!continuationOf(folder)) refuseSecondSession(host);
  const { place, notices } = await continueFolder(folder);
  return alsoShow(await resumeSession(host, place), notices);
}
