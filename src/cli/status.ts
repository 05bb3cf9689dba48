import { statusJson, statusText, takeInGoalEdits } from "../runtime/status.ts";
import { hasJournal } from "../store/project.ts";
import { folderOf, type SessionOptions } from "./options.ts";
import { print } from "./output.ts";

export async function statusCommand(options: SessionOptions): Promise<void> {
  const place = folderOf(options);
  if (!hasJournal(place)) {
    const { json, text } = (await import("../extras/plugin-import/show.ts")).folderStatus(place);
    return print(options, json, text);
  }
  await takeInGoalEdits(place);
  print(options, options.json && statusJson(place), options.json ? "" : statusText(place));
}
