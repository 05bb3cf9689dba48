// What the user's state still knows of a session whose journal is no longer in the project.
import { existsSync, readdirSync } from "node:fs";
import { isFinished, type State } from "../engine/state.ts";
import type { Commit } from "../protocol/events.ts";
import { sessionPath } from "../protocol/paths.ts";
import { oneLine } from "../protocol/text.ts";
import { canRestore } from "./backup.ts";
import { readJsonIfSound, writeWhole } from "./files.ts";
import { readHead } from "./head.ts";
import { hasJournal, type Place } from "./project.ts";
import { projectStateFile, sessionStateFile } from "./user-state.ts";

export interface Gone extends Pick<State, "id" | "mode" | "topic" | "phase" | "status" | "updatedAt"> {
  /** Unfinished, and not given up by the person. Any other was likely deleted on purpose. */
  missed: boolean;
  inConversation: boolean;
}

/** A start that was killed leaves a head, and never had a folder. */
export function hasExisted(place: Place): boolean {
  const head = readHead(place);
  return head !== null && (head.appended || head.prev !== null);
}

export function goneSession(place: Place): Gone | null {
  if (hasJournal(place) || !hasExisted(place)) return null;
  const { id } = place;
  const head = readHead(place);
  const state = readJsonIfSound<{ state?: State }>(sessionStateFile(place, "checkpoint.json"))?.state;
  // The checkpoint may have been deleted, and the last line tells a little.
  const { at, events } = JSON.parse(head?.text ?? "") as Commit;
  const ended = events.find((event) => event.type === "session_ended")?.status;
  const { mode = id.split("_").at(-2) ?? "", topic = "", phase = "", status = ended ?? "active" } = state ?? {};
  const givenUp = readJsonIfSound<string>(givenUpFile(place)) === head?.hash;
  const missed = !givenUp && !(state ? isFinished(state) : ended);
  return { id, mode, topic, phase, status, updatedAt: at, missed, inConversation: state?.driver?.kind === "host" };
}

/** Newest first. `present` spares a look at the sessions that are known to be there. */
export function goneSessions(root: string, present: string[] = []): Gone[] {
  const folder = projectStateFile(root, "");
  const there = new Set(present);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((id) => (there.has(id) ? [] : (goneSession({ root, id }) ?? [])))
    .sort((a, b) => Date.parse(b.updatedAt) - Date.parse(a.updatedAt));
}

export function giveUp(place: Place): void {
  writeWhole(givenUpFile(place), JSON.stringify(readHead(place)?.hash));
}

/** What to tell whoever needs the journal and finds none. */
export function missingJournal(place: Place): string {
  const name = sessionPath(place.id, "journal.jsonl");
  const gone = goneSession(place);
  if (!gone) return `${name} is missing. Restore it from git or a backup, or start a new session.`;
  const { id, mode, topic, phase, status, updatedAt, missed } = gone;
  const what = `a ${mode} session${topic && ` on "${oneLine(topic, 100)}"`}, ${status}${phase && ` in ${phase}`}`;
  const remedy = canRestore(place)
    ? `Restore it from the copy that is kept outside the project: cs-scientist repair --session ${id}`
    : "Restore it from git or a backup, or start a new session.";
  const lines = [
    `${id} existed here and has been removed. It was ${what}, last seen ${updatedAt.slice(0, 16).replace("T", " ")}.`,
    "The likely cause is git clean, git stash -u, a checkout or rm. If it was a stash, git stash pop brings it back.",
    `${name} is missing. ${remedy}`,
    missed && `If you meant to delete it: cs-scientist abort --session ${id}`,
    missed &&
      gone.inConversation &&
      "In the conversation that drove it, /cs-scientist pause hands the conversation back.",
    existsSync(sessionStateFile(place, "copies")) &&
      `The copies that it kept of your files are still in ${sessionStateFile(place, "copies")}`,
  ];
  return lines.filter(Boolean).join("\n");
}

function givenUpFile(place: Place): string {
  return sessionStateFile(place, "given-up.json");
}
