import { oneLine } from "../../protocol/text.ts";
import { peek } from "../../store/load.ts";
import { snapshot } from "../sources.ts";
import { jobFile, jobName, openJob, returnToDraft } from "./job.ts";

/** Stores a URL or a project file to quote from. */
export async function takeSource(
  root: string,
  name: string,
  named: string,
  cwd = root,
): Promise<{ document: object; text: string }> {
  const place = await openJob(root, name);
  if (peek(place).status === "completed") await returnToDraft(place);
  const { id, location, title, pages, abstractOnly, text } = await snapshot(place, named, cwd);
  const file = jobFile(place, text.path);
  const about = `${oneLine(location, 200)}${pages ? `, ${pages} pages` : ""}${abstractOnly ? ", abstract only" : ""}`;
  return {
    document: { job: jobName(place), id, location, title, pages, abstract_only: abstractOnly, text_file: file },
    text: `${id}: ${oneLine(title, 200)} (${about}). Quote from: ${file}`,
  };
}
