import { existsSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type KnowledgeLine, readKnowledgeFile } from "../../evidence/knowledge/entries.ts";
import { badInput } from "../../protocol/fault.ts";
import { type GoalLine, readGoalLines } from "../../protocol/goals-file.ts";
import { readLooseJson } from "../../protocol/loose-json.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { decodeText, looksBinary, looksGarbled, oneLine, plural } from "../../protocol/text.ts";
import { lostJournal, ORIGINALS } from "../../runtime/no-journal.ts";
import { readWithin } from "../../runtime/read-within.ts";
import { type Place, sessionDir } from "../../store/project.ts";
import { type Fields, fieldsOf, type LooseEntry, type LooseState, logEntryOf, looseState } from "./state.ts";

const MOST_MEGABYTES = 16;
const PRIMARY_HEADING = "#+[ *]*(?:primary goal|(?:objetivo|meta) (?:principal|primari[oa]))";
/** A heading, a bold label that stands for one, or a goal with a box. */
const NEXT_PART = String.raw`#|\*\*[^*\n]+\*\*:? *$|[-*+] ?\[.?\]`;
const PRIMARY = new RegExp(String.raw`^${PRIMARY_HEADING}.*\n\s*([^#\s].*(?:\n(?!${NEXT_PART}).*)*)?`, "im");
const TITLE = /^# *(?:knowledge base|base de conocimientos?) *[—–:-]+ *(.+)$/im;

/** A folder with no journal, as far as it can be read. All of it is a model's word. */
export interface Folder {
  place: Place;
  originals: Map<string, Buffer>;
  state: LooseState;
  primaryGoal: string;
  goals: GoalLine[];
  claims: KnowledgeLine[];
  log: LooseEntry[];
  /** What was missing or could not be read. */
  remarks: string[];
}

export function readFolder(place: Place): Folder {
  const lost = lostJournal(place);
  if (lost) throw badInput(lost);
  const remarks: string[] = [];
  const originals = new Map<string, Buffer>();
  const [stateText = "", goalsText = "", logText = "", knowledgeText = ""] = ORIGINALS.map((name) => {
    const bytes = readOriginal(place, name);
    if (bytes) originals.set(name, bytes);
    const flaw = bytes ? flawOf(bytes) : absence(place, name);
    if (flaw) remarks.push(`${name} ${flaw}.`);
    return bytes && !flaw ? stripVTControlCharacters(decodeText(bytes)) : "";
  });
  const primaryGoal = (PRIMARY.exec(goalsText)?.[1] ?? "").replace(/^[-*>] (?:\[.?\] )?/, "").trim();
  const log = readLog(logText, remarks);
  const claims = readKnowledgeFile(knowledgeText);
  if (claims.length === 0 && /^[ \t]*[^#\s].*\[/m.test(knowledgeText))
    remarks.push("knowledge_base.md has no list of tagged claims.");
  const topic = primaryGoal || (TITLE.exec(knowledgeText)?.[1] ?? "");
  const state = looseState(place, readState(place, stateText), { topic, phase: log.at(-1)?.phase ?? "" });
  return {
    place,
    originals,
    state,
    primaryGoal,
    goals: readGoalLines(goalsText.replace(PRIMARY, "")),
    claims,
    log,
    remarks,
  };
}

function readOriginal(place: Place, name: string): Buffer | null {
  const limit = MOST_MEGABYTES * 2 ** 20;
  const bytes = readWithin(sessionDir(place), name, limit);
  if (bytes && bytes.length > limit)
    throw badInput(`${sessionPath(place.id, name)} is over ${MOST_MEGABYTES} MB. Shorten it, or move it away.`);
  return bytes;
}

function absence(place: Place, name: string): string {
  return existsSync(join(sessionDir(place), name))
    ? "is no regular file of this folder, and was not read"
    : "is missing";
}

function flawOf(bytes: Buffer): string | null {
  const text = decodeText(bytes);
  if (looksBinary(text)) return "is binary, and was not read";
  if (looksGarbled(bytes, text)) return "was not read, since its encoding cannot be told; save it as UTF-8";
  return text.trim() ? null : "is empty";
}

/** A broken state is not guessed at: its version cannot be told. */
function readState(place: Place, text: string): Fields {
  if (!text) return {};
  const reading = readLooseJson(text);
  const fields = "value" in reading ? fieldsOf(reading.value) : null;
  if (fields) return fields;
  const problem = "problems" in reading ? reading.problems.join("; ") : "expected a JSON object";
  throw badInput(
    `${sessionPath(place.id, "session_state.json")}: ${problem}. Mend it, or move it away to go on from the other files.`,
  );
}

function readLog(text: string, remarks: string[]): LooseEntry[] {
  const broken: number[] = [];
  const entries = text.split("\n").flatMap((line, at) => {
    if (!line.trim()) return [];
    const reading = readLooseJson(line.replace(/,\s*$/, ""));
    const entry = "value" in reading ? logEntryOf(reading.value) : null;
    if (!entry) broken.push(at + 1);
    return entry ?? [];
  });
  if (broken.length > 0)
    remarks.push(
      `activity_log.jsonl: skipped ${plural(broken.length, "broken line")} (${oneLine(broken.join(", "), 60)}).`,
    );
  return entries;
}
