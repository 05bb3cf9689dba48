import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { headingOf } from "../../../evidence/sources/heading.ts";
import { checkKnowledge } from "../../../extras/knowledge-check.ts";
import { badInput, refused } from "../../../protocol/fault.ts";
import { hashOf } from "../../../protocol/hash.ts";
import { readKnowledgeFile } from "../../../protocol/knowledge-file.ts";
import { decodeText, jsonDocument } from "../../../protocol/text.ts";
import { projectPath } from "../../../runtime/intake.ts";
import { readJsonIfSound, writeWhole } from "../../../store/files.ts";
import type { Job } from "../job.ts";
import { findSubject } from "./subject.ts";

const RECORD = "knowledge.json";
const RESEARCH_TAGS = ["VERIFIED", "FACT", "HYPOTHESIS", "SYNTHESIS", "REFUTED"];
const ENTITIES: Record<string, string> = { "&lt;": "<", "&#93;": "]", "&#58;": ":" };
/** The runtime ends each of an entry's sources with its year and location; a title may hold a semicolon too. */
const BETWEEN_SOURCES = /(?<=, (?:\d{4}|n\.d\.), [^;]{1,2000}); /;
/** The source of an experiment's record: its command, and who ran it. */
const RUN = /^(.*), (recorded run|run by the person)$/;
const SIDES = /\s*\| Contradiction: ([\w, -]+)$/;

export interface Entry {
  /** Its own, or L and its line's number. */
  id: string;
  tag: string;
  claim: string;
  /** What verified or refuted it, where that is not a list of sources. */
  detail: string;
  references: string[];
  /** Only in an experiment's record, which has no references. */
  run: { command: string | null } | null;
  /** The entries that it rests on. */
  evidence: string[];
  /** The entries that it contradicts, or that contradict each other. */
  conflicts: string[];
  /** All of it. */
  text: string;
  /** What kb validate finds in it. */
  faults: string[];
}

export interface Knowledge {
  path: string;
  topic: string;
  entries: Entry[];
}

export function openKnowledge(job: Job): Knowledge {
  const subject = findSubject(job, { research: "knowledge_base.md" });
  const path = projectPath(job.root, subject.file);
  const { entries, text } = readAt(job, path);
  if (!entries.some(({ tag }) => RESEARCH_TAGS.includes(tag)))
    throw badInput(
      `${path} has no research claims yet (${RESEARCH_TAGS.join(", ")}). Name a knowledge base that has some.`,
    );
  const topic = subject.topic || headingOf(text);
  writeWhole(join(job.dir, RECORD), jsonDocument({ path, topic, hash: hashOf(JSON.stringify(entries)) }));
  return { path, topic, entries };
}

/** Refuses a file that has changed, since an id could now mean another entry. */
export function reopenKnowledge(job: Job): Knowledge {
  const record = readJsonIfSound<{ path: string; topic: string; hash: string }>(join(job.dir, RECORD));
  const entries = record ? readAt(job, record.path).entries : [];
  if (record?.hash === hashOf(JSON.stringify(entries))) return { ...record, entries };
  throw refused(
    `The knowledge base has changed since ${job.id} began. Begin again; you can copy this draft to the new job.`,
  );
}

function readAt({ root }: Job, path: string): { text: string; entries: Entry[] } {
  const { findings } = checkKnowledge(path, root);
  const whole = decodeText(readFileSync(resolve(root, path)));
  const lines = readKnowledgeFile(whole);
  const taken = new Set<string>();
  const known = new Set(lines.map(({ id }) => id?.toUpperCase()));
  const entries = lines.map(({ id: own, line, tag, claim, detail, source, text, evidence, contradicts }) => {
    let id = own?.toUpperCase() ?? `L${line}`;
    while (taken.has(id)) id = `${id}-L${line}`;
    taken.add(id);
    const others = (names: string[]): string[] =>
      [...new Set(names.map((name) => name.toUpperCase()))].filter((name) => name !== id && known.has(name));
    const [, command, ran] = (tag === "FACT" && RUN.exec(readable(source))) || [];
    return {
      id,
      tag: tag ?? "UNTAGGED",
      claim: readable(claim.replace(SIDES, "")),
      detail: detail === own || /^S\d+(?:, S\d+)*$/.test(detail) ? "" : readable(detail),
      references: ran ? [] : source.split(BETWEEN_SOURCES).filter(Boolean).map(readable),
      run: ran ? { command: ran === "recorded run" ? (command ?? "") : null } : null,
      evidence: others(evidence),
      conflicts: [...others(contradicts), ...(SIDES.exec(claim)?.[1]?.split(", ") ?? [])],
      text: readable(`${detail}; ${text}`),
      faults: findings.filter((finding) => finding.line === line).map(({ message }) => message),
    };
  });
  return { text: whole, entries };
}

function readable(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity);
}
