// A checked skill's job as 0.1.0 left it: job.json, perhaps sources, a draft and a page, and no journal.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { addFailedSource, addSource } from "../../src/engine/sources.ts";
import type { Turn } from "../../src/engine/turn.ts";
import { refused } from "../../src/protocol/fault.ts";
import { hashOf } from "../../src/protocol/hash.ts";
import { sessionPath } from "../../src/protocol/paths.ts";
import { rename } from "../../src/protocol/rename.ts";
import type { Source } from "../../src/protocol/source.ts";
import { beginJob, discardJob } from "../../src/runtime/jobs/begin.ts";
import { DRAFT, jobName, skillOf } from "../../src/runtime/jobs/job.ts";
import { readWithin } from "../../src/runtime/read-within.ts";
import { sceneOf } from "../../src/runtime/world.ts";
import { readJsonIfSound } from "../../src/store/files.ts";
import { peek } from "../../src/store/load.ts";
import { type Place, sessionDir } from "../../src/store/project.ts";

/** The page that passed its last check, if neither it nor its draft has changed since. */
export function releasedPage(place: Place): Buffer | null {
  const dir = sessionDir(place);
  const receipt = readJsonIfSound<{ draft: string; page: string }>(join(dir, "checked.json"));
  if (!receipt || hashOf(readWithin(dir, DRAFT) ?? "") !== receipt.draft) return null;
  const pages = readdirSync(dir).flatMap((name) => (name.endsWith(".md") && readWithin(dir, name)) || []);
  return pages.find((page) => hashOf(page) === receipt.page) ?? null;
}

/** Begins the job anew under its name, with its sources and its draft. All that it held is kept in earlier/. */
export async function continueReleasedJob(place: Place): Promise<void> {
  const dir = sessionDir(place);
  const aside = join(dirname(dir), `.earlier-${basename(dir)}`);
  if (existsSync(join(dir, "job.json"))) rename(dir, aside);
  const job = readJsonIfSound<{ inputs: string[]; cwd: string }>(join(aside, "job.json"));
  const knowledge = readJsonIfSound<{ path: string; hash: string }>(join(aside, "knowledge.json"));
  try {
    if (!job) return;
    // Sources were stored when it began, and are not read again.
    const stored = skillOf(place) === "notebooklm" || skillOf(place).endsWith("-research");
    const inputs = knowledge ? [knowledge.path] : stored ? [] : job.inputs;
    const inherit = (turn: Turn): void => takeOver(turn, aside);
    await beginJob(place.root, knowledge ? place.root : job.cwd, skillOf(place), inputs, { id: place.id, inherit });
    if (knowledge && knowledge.hash !== entriesHash(place)) {
      discardJob(place);
      throw refused(`The knowledge base has changed since ${jobName(place)} began. Begin again.`);
    }
  } finally {
    if (existsSync(aside)) rename(aside, existsSync(dir) ? join(dir, "earlier") : dir);
  }
}

function takeOver(turn: Turn, dir: string): void {
  for (let number = 1; existsSync(join(dir, `sources/S${number}.json`)); number++) {
    const source = readJsonIfSound<Source>(join(dir, `sources/S${number}.json`));
    const text = source && /^sources\/\w+\.txt$/.test(source.text.path) && readWithin(dir, source.text.path);
    if (!text || hashOf(text) !== source.text.hash)
      throw refused(`The copy of the source S${number} in this job was edited or removed. Begin again.`);
    addSource(turn, { ...source, text: turn.store(source.text.path, text) });
  }
  const unread = readJsonIfSound<string[]>(join(dir, "unread.json")) ?? [];
  if (unread.length > 0) {
    turn.emit({ type: "sources_given", locations: unread });
    turn.emit({ type: "sources_read", locations: unread });
  }
  for (const location of unread) addFailedSource(turn, location, "it could not be read when the job began");
  const draft = readWithin(dir, DRAFT);
  if (draft) turn.write(sessionPath(turn.state.id, DRAFT), draft);
}

function entriesHash(place: Place): string {
  const scene = sceneOf(place, peek(place));
  return JSON.parse(scene.read(scene.result("read"))).hash;
}
