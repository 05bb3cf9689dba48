import { join } from "node:path";
import { hashOf } from "../../../protocol/hash.ts";
import { jsonDocument } from "../../../protocol/text.ts";
import { readJsonIfSound, writeWhole } from "../../../store/files.ts";
import type { Job } from "../job.ts";
import { jobSources } from "../sources.ts";
import type { Evidence } from "./findings.ts";

const RECORD = "source-ids.json";

const keyOf = (location: string, hash: string): string => `${hash} ${location}`;

/**
 * Gives a source one id across the angles. One of the job's own keeps the id that its brief showed, and the others are
 * numbered on from there. The ids are stored, since a merge names them and a lost angle may come back with more sources.
 */
export function sharedSources(job: Job): (evidence: Evidence) => Evidence {
  const file = join(job.dir, RECORD);
  const ids = new Map<string, string>(
    readJsonIfSound<[string, string][]>(file) ??
      jobSources(job).map(({ location, text, id }) => [keyOf(location, text.hash), id]),
  );
  const sources: Evidence["source"][] = [];
  const idFor = (key: string): string => {
    const known = ids.get(key);
    if (known) return known;
    const id = `S${Math.max(0, ...Array.from(ids.values(), (each) => Number(each.slice(1)))) + 1}`;
    writeWhole(file, jsonDocument([...ids.set(key, id)]));
    return id;
  };
  return (evidence) => {
    const { location, text } = evidence.source;
    const known = sources.find((other) => other.location === location && other.text === text);
    const source = known ?? { ...evidence.source, id: idFor(keyOf(location, hashOf(text))) };
    if (!known) sources.push(source);
    return { ...evidence, source };
  };
}
