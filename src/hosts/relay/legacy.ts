import { continueFolder } from "../../runtime/legacy/continue.ts";
import { continuationOf } from "../../runtime/legacy/folders.ts";
import type { Place } from "../../store/project.ts";
import { postNotices } from "./notices.ts";
import { refuseSecondSession, resumeSession } from "./take-session.ts";
import type { Decision, Host } from "./vocabulary.ts";

/** Resumes a folder with no journal, as the session that continues it. */
export async function resumeFolder(host: Host, folder: Place): Promise<Decision> {
  if (!continuationOf(folder)) refuseSecondSession(host);
  const { place, notices } = await continueFolder(folder);
  const decision = await resumeSession(host, place);
  postNotices(host, notices);
  return decision;
}
