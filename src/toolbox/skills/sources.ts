import { randomUUID } from "node:crypto";
import { cpSync, existsSync, linkSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { FailedSource, Source, StoredSnapshot } from "../../engine/sources.ts";
import { sourceNamed } from "../../engine/sources.ts";
import { errorCode, refused } from "../../protocol/fault.ts";
import { hashOf } from "../../protocol/hash.ts";
import { jsonDocument, oneLine } from "../../protocol/text.ts";
import { locateSource } from "../../runtime/locate-sources.ts";
import { onlyThePersonMayGive, readGiven, readSource, unusable } from "../../runtime/sources.ts";
import { readIfThere, readJsonIfSound, writeWhole } from "../../store/files.ts";
import type { Job } from "./job.ts";

const FOLDER = "sources";
const UNREAD = "unread.json";

/** Stores a URL or a project file to quote from. One that is stored and intact is not fetched again. */
export async function takeSource(job: Job, named: string, cwd: string): Promise<{ document: object; text: string }> {
  const location = locateSource(job.root, named, cwd);
  const known = sourceNamed(jobSources(job), location);
  if (!known?.given && onlyThePersonMayGive(location))
    throw refused(
      `${named} is hidden or outside the project. Only the person can give it, by naming it in their request.`,
    );
  const reader = { ...readerFor(job), given: known?.given ?? false };
  const found = known && intactText(job, known) !== null ? known : await readSource(location, reader);
  if ("reason" in found) throw unusable(found);
  const source = register(job, found);
  const { id, title, pages, abstractOnly } = source;
  const file = textFile(job, source);
  return {
    document: { job: job.id, id, location, title, pages, abstract_only: abstractOnly, text_file: file },
    text: sourceLine(job, source),
  };
}

/** Stores what the person named, and returns what could not be had. */
export async function takeGiven(job: Job, named: string[]): Promise<FailedSource[]> {
  const locations = named.map((each) => locateSource(job.root, each, job.cwd));
  const found = await readGiven(locations, readerFor(job));
  for (const each of found) if (!("reason" in each)) register(job, each);
  const failed = found.filter((each) => "reason" in each);
  if (failed.length > 0) writeWhole(join(job.dir, UNREAD), jsonDocument(failed.map(({ location }) => location)));
  return failed;
}

/** Where the person's sources are that the job could not read at its start. */
export function unreadSources(job: Job): string[] {
  return readJsonIfSound<string[]>(join(job.dir, UNREAD)) ?? [];
}

export function copySources(from: Job, to: Job): void {
  if (existsSync(join(from.dir, FOLDER))) cpSync(join(from.dir, FOLDER), join(to.dir, FOLDER), { recursive: true });
}

export function jobSources(job: Job): Source[] {
  const sources: Source[] = [];
  for (let number = 1; existsSync(recordFile(job, `S${number}`)); number++) {
    const source = readJsonIfSound<Source>(recordFile(job, `S${number}`));
    if (source?.text) sources.push(source);
  }
  return sources;
}

/** Null if the snapshot is gone or has been edited. */
export function intactText(job: Job, source: Source): string | null {
  const bytes = readIfThere(textFile(job, source));
  return bytes && hashOf(bytes) === source.text.hash ? bytes.toString() : null;
}

export function textFile(job: Job, { text }: Source): string {
  return join(job.dir, text.path);
}

export function sourceLine(job: Job, source: Source): string {
  const { pages, abstractOnly } = source;
  const about = `${pages ? `, ${pages} pages` : ""}${abstractOnly ? ", abstract only" : ""}`;
  return `${sourceLabel(source, about)}. Quote from: ${textFile(job, source)}`;
}

export function sourceLabel({ id, title, location }: Omit<Source, "text">, about = ""): string {
  return `${id}: ${oneLine(title, 200)} (${oneLine(location, 200)}${about})`;
}

/** A link appears whole and fails if its name is taken, so agents that run at once need no lock to share the ids. */
function register(job: Job, snapshot: StoredSnapshot): Source {
  const draft = join(job.dir, FOLDER, `${randomUUID()}.new`);
  for (let number = 1; ; number++) {
    const source = { ...snapshot, id: `S${number}` };
    const file = recordFile(job, source.id);
    if (!existsSync(file)) {
      writeWhole(draft, jsonDocument(source));
      try {
        linkSync(draft, file);
        return source;
      } catch (error) {
        if (errorCode(error) !== "EEXIST") throw error;
      } finally {
        rmSync(draft);
      }
    }
    const holder = readJsonIfSound<Source>(file);
    if (holder?.location === source.location && holder.text?.hash === source.text.hash) return holder;
  }
}

function recordFile(job: Job, id: string): string {
  return join(job.dir, FOLDER, `${id}.json`);
}

function readerFor({ root, dir, settings }: Job): Parameters<typeof readGiven>[1] {
  return { root, sessionDir: dir, settings };
}
