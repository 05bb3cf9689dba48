// A job's page: the latest file that its mode has published.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { readUpTo } from "../../evidence/read-up-to.ts";
import { errorCode, refused } from "../../protocol/fault.ts";
import { decodeText } from "../../protocol/text.ts";
import { readIfThere } from "../../store/files.ts";
import { peek } from "../../store/load.ts";
import { hasJournal, type Place } from "../../store/project.ts";
import { maskReply } from "../agents-text.ts";
import { sceneOf } from "../world.ts";
import { DRAFT, jobFile, jobName, jobPlace, lastDraft, openJob } from "./job.ts";

export interface Page {
  file: string;
  /** As the journal has it. */
  text: string;
  /** False if a draft was accepted after it. */
  isCurrent: boolean;
}

export function pageOf(place: Place): Page | null {
  const state = peek(place);
  const artifact = state.artifacts[state.lastArtifact ?? ""];
  if (!artifact) return null;
  return {
    file: jobFile(place, basename(artifact.path)),
    text: sceneOf(place, state).read(artifact.copy),
    isCurrent: Number(artifact.action.slice(1)) >= (lastDraft(state)?.action ?? 0),
  };
}

/** Whether draft.json is the draft that was accepted last. */
export function isDraftAccepted(place: Place): boolean {
  const state = peek(place);
  const accepted = state.results[lastDraft(state)?.step ?? ""];
  const draft = readUpTo(jobFile(place, DRAFT), state.settings.limits.result_bytes);
  if (!accepted || !draft) return false;
  return maskReply(place, state, decodeText(draft)) === sceneOf(place, state).read(accepted);
}

/** Copies the page to a new file. */
export async function savePage(root: string, name: string, path: string): Promise<void> {
  const place = jobPlace(root, name);
  const released = !hasJournal(place) && (await import("../../../migrations/0.1.0/skill-job.ts")).releasedPage(place);
  const page = released || checkedPage(await openJob(root, name));
  try {
    mkdirSync(dirname(path), { recursive: true });
  } catch (error) {
    if (!["EEXIST", "ENOTDIR"].includes(errorCode(error) ?? "")) throw error;
    throw refused(`${dirname(path)} cannot be a folder, since a file is in its way. Choose another path.`);
  }
  try {
    writeFileSync(path, page, { flag: "wx" });
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
    throw refused(`${path} exists, and is left as it is. Choose another name, or move that file first.`);
  }
}

/** The page, if it and its draft are still what was checked. */
function checkedPage(place: Place): string {
  const page = pageOf(place);
  const found = page?.isCurrent && readIfThere(page.file);
  const again = `cs-scientist skill check ${jobName(place)}`;
  if (!found) throw refused(`${jobName(place)} has no checked page yet. Run: ${again}`);
  if (found.toString() !== page.text)
    throw refused(
      `${basename(page.file)} was edited after its check, so its note on what code checked may be untrue. Put the changes in ${DRAFT}, then write the page anew: ${again}`,
    );
  if (!isDraftAccepted(place)) throw refused(`${DRAFT} has changed since the page was written. Run: ${again}`);
  return page.text;
}
