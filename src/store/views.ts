import { appendFileSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isFinished, type State } from "../engine/state.ts";
import type { Event } from "../protocol/events.ts";
import { refused } from "../protocol/fault.ts";
import { shortHash } from "../protocol/hash.ts";
import { sessionPath } from "../protocol/paths.ts";
import { decodeText, jsonLine } from "../protocol/text.ts";
import { readIfThere, signature, writeWhole } from "./files.ts";
import type { Line } from "./journal.ts";
import { owes } from "./owed.ts";
import { type Place, sessionDir } from "./project.ts";
import { readJournal } from "./replay.ts";

export interface Inspection {
  /** Views to write again, whatever the commit changes. */
  outdated: Set<string>;
  /** Those among them that match no commit, with what they hold. */
  edited: { path: string; content: Buffer }[];
}

export function mustHaveIronRuleFiles(place: Place): void {
  const missing = ["session_state.json", "goals.md"].find((name) => !existsSync(join(sessionDir(place), name)));
  if (missing) {
    throw refused(
      `${sessionPath(place.id, missing)} is missing. Rebuild it: cs-scientist repair --session ${place.id}`,
    );
  }
}

/** Compares the views on disk with the journal. It reads the journal only when one differs. */
export function inspectViews(place: Place, state: State, logSignature: string | null, repairing: boolean): Inspection {
  const inspection: Inspection = { outdated: new Set(), edited: [] };
  let lines: Line[] | undefined;
  const history = (): Line[] => (lines ??= readJournal(place).lines);

  for (const [path, hash] of Object.entries(state.views)) {
    const content = readIfThere(resolve(place.root, path));
    const found = content && shortHash(content);
    // People move a finished result elsewhere; only `repair` brings its files back.
    if (found === hash || (!content && isFinished(state) && !repairing && !owes(place))) continue;
    inspection.outdated.add(path);
    if (content && !history().some(({ commit }) => commit.views[path] === found))
      inspection.edited.push({ path, content });
  }

  const path = logPath(place);
  if (signature(join(place.root, path)) !== logSignature) {
    const content = readIfThere(join(place.root, path));
    const found = content ? decodeText(content).replace(/\uFFFD$/, "") : "";
    const expected = wholeLog(history());
    if (found !== expected) inspection.outdated.add(path);
    if (content && !expected.startsWith(found)) inspection.edited.push({ path, content });
  }
  return inspection;
}

/** Brings the activity log up to the journal, and returns its signature. */
export function refreshLog(place: Place, events: Event[], outdated: Set<string>): string {
  const file = join(place.root, logPath(place));
  const added = logText(events);
  if (outdated.has(logPath(place))) writeWhole(file, wholeLog(readJournal(place).lines), { locked: true });
  else if (added) appendFileSync(file, added);
  return signature(file);
}

export function logPath(place: Place): string {
  return sessionPath(place.id, "activity_log.jsonl");
}

function wholeLog(lines: Line[]): string {
  return logText(lines.flatMap(({ commit }) => commit.events));
}

export function logText(events: Event[]): string {
  return events.map((event) => (event.type === "logged" ? `${jsonLine(event.entry)}\n` : "")).join("");
}
