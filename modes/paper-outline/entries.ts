import { headingOf, readKnowledgeBase } from "cs-scientist/evidence";
import { type Argument, badInput, hashOf, refused, type Workbench } from "cs-scientist/mode";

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
  /** Of the entries. */
  hash: string;
}

export function openKnowledge(named: Argument[], bench: Workbench): Knowledge {
  const { path, topic } = bench.findDocument(named, { research: "knowledge_base.md" });
  const { text, entries, hash } = readAt(path, bench);
  if (!entries.some(({ tag }) => RESEARCH_TAGS.includes(tag)))
    throw badInput(
      `${path} has no research claims yet (${RESEARCH_TAGS.join(", ")}). Name a knowledge base that has some.`,
    );
  return { path, topic: topic || headingOf(text), entries, hash };
}

/** An id could now mean another entry. */
export function mustBeUnchanged({ path, hash }: Knowledge, bench: Workbench): void {
  if (readAt(path, bench).hash !== hash)
    throw refused(`${path} has changed since this outline began. Begin again; you can reuse the draft.`);
}

function readAt(path: string, { root }: Workbench): { text: string; entries: Entry[]; hash: string } {
  const { text: whole, entries: lines, findings } = readKnowledgeBase(path, root);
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
  return { text: whole, entries, hash: hashOf(JSON.stringify(entries)) };
}

function readable(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => ENTITIES[entity] ?? entity);
}
