// Reads knowledge_base.md as the runtime writes it and as people do, and checks it.

import stronglyConnected from "strongly-connected-components";
import { type KnowledgeLine, plainWords, readKnowledgeFile, TAGS } from "./knowledge-lines.ts";
import { askedTogether } from "./knowledge-questions.ts";
import { oneLine } from "./text.ts";

export { type KnowledgeLine, readKnowledgeFile };

export interface Finding {
  code:
    | "TAG_CONSISTENCY"
    | "SOURCE_COMPLETENESS"
    | "CIRCULAR_REF"
    | "REFUTED_CONTAMINATION"
    | "CONTRADICTION_UNREGISTERED";
  line: number;
  message: string;
}

const INFERRED = ["SYNTHESIS", "HYPOTHESIS", "OPINION"];
const ASSERTED = ["FACT", "VERIFIED"];
const INERT = ["REFUTED", "SUPERSEDED", "OPEN"];
const NO_SOURCE = /^(?:|n a|none|unknown|tbd|todo|ninguna|desconocida|pendiente)$/;
const NEGATIONS = new Set(["not", "no", "never", "nunca"]);

export function validateKnowledge(text: string): Finding[] {
  const entries = readKnowledgeFile(text);
  const byId = new Map(entries.toReversed().flatMap((entry) => (entry.id ? [[entry.id, entry] as const] : [])));
  const named = (ids: string[]): KnowledgeLine[] => ids.flatMap((id) => byId.get(id) ?? []);
  const live = entries.filter(({ tag }) => tag && !INERT.includes(tag));
  const refuted = new Map(
    entries.filter(({ tag }) => tag === "REFUTED").map((entry) => [plainWords(entry.claim), entry]),
  );
  const looped = entriesInLoops(entries, named);
  return [
    ...entries.flatMap((entry) => tagFindings(entry, byId)),
    ...live.flatMap((entry) => sourceFindings(entry, byId)),
    ...live.flatMap((entry) => circularFindings(entry, named(entry.evidence), looped)),
    ...live.flatMap((entry) => refutedFindings(entry, named(entry.evidence), refuted)),
    ...contradictionFindings(live, entries, named),
  ].sort((a, b) => a.line - b.line);
}

function entriesInLoops(entries: KnowledgeLine[], named: (ids: string[]) => KnowledgeLine[]): Set<KnowledgeLine> {
  const indexes = new Map(entries.map((entry, at) => [entry, at]));
  const edges = entries.map(({ evidence }) => named(evidence).flatMap((entry) => indexes.get(entry) ?? []));
  const isLoop = (group: number[]): boolean => group.length > 1 || group.some((at) => edges[at]?.includes(at));
  const looped = stronglyConnected(edges).components.filter(isLoop).flat();
  return new Set(looped.flatMap((at) => entries[at] ?? []));
}

function finding(code: Finding["code"], { line }: KnowledgeLine, message: string): Finding[] {
  return [{ code, line, message }];
}

function nameOf({ id, line }: KnowledgeLine): string {
  return id ? `${id} (line ${line})` : `line ${line}`;
}

function tagFindings(entry: KnowledgeLine, byId: Map<string, KnowledgeLine>): Finding[] {
  const say = (message: string): Finding[] => finding("TAG_CONSISTENCY", entry, message);
  const { tag, id, sectionTag } = entry;
  if (!tag) return say("This entry has no tag. Start it with one, such as [FACT] or [HYPOTHESIS].");
  if (!TAGS.includes(tag)) return say(`[${oneLine(tag, 40)}] is not a tag. Use one of: ${TAGS.join(", ")}.`);
  const first = id ? byId.get(id) : entry;
  if (first && first !== entry)
    return say(`The id ${id} is already used on line ${first.line}. Give this entry its own.`);
  if (sectionTag === "VERIFIED" && [...INFERRED, "REFUTED"].includes(tag))
    return say(`A [${tag}] entry stands under a heading for verified claims. Move it, or correct its tag.`);
  if (sectionTag === "REFUTED" && ASSERTED.includes(tag))
    return say(`A [${tag}] entry stands under a heading for refuted claims. Move it, or correct its tag.`);
  return [];
}

function sourceFindings(entry: KnowledgeLine, byId: Map<string, KnowledgeLine>): Finding[] {
  const say = (message: string): Finding[] => finding("SOURCE_COMPLETENESS", entry, message);
  const sourced = [entry.detail, entry.source].some((text) => !NO_SOURCE.test(plainWords(text)));
  if (entry.tag === "FACT" && !sourced)
    return say('This fact has no source. End it with "— Source: title, year, URL".');
  if (entry.tag === "VERIFIED" && !sourced && !entry.evidence.some((id) => byId.has(id)))
    return say("Nothing says what verified this claim. Write [VERIFIED: source or test].");
  const missing = entry.listedEvidence.filter((id) => !byId.has(id));
  return missing.length > 0 ? say(`No entry has the id ${missing.join(", ")}. Add it, or cite another.`) : [];
}

function circularFindings(entry: KnowledgeLine, evidence: KnowledgeLine[], looped: Set<KnowledgeLine>): Finding[] {
  const say = (message: string): Finding[] => finding("CIRCULAR_REF", entry, message);
  if (looped.has(entry)) return say("This entry's evidence leads back to itself. Rest it on a source or a run.");
  if (!ASSERTED.includes(entry.tag ?? "")) return [];
  const inferred = evidence.find(({ tag }) => INFERRED.includes(tag ?? ""));
  const what = inferred
    ? `${nameOf(inferred)}, a [${inferred.tag}]`
    : entry.citedTags.some((tag) => INFERRED.includes(tag)) && "an inference";
  return what
    ? say(`This [${entry.tag}] entry rests on ${what}. Cite a source or a run, or make it a hypothesis.`)
    : [];
}

function refutedFindings(
  entry: KnowledgeLine,
  evidence: KnowledgeLine[],
  refuted: Map<string, KnowledgeLine>,
): Finding[] {
  const say = (message: string): Finding[] => finding("REFUTED_CONTAMINATION", entry, message);
  const cited = evidence.find(({ tag }) => tag === "REFUTED");
  if (cited || entry.citedTags.includes("REFUTED"))
    return say(
      `This entry rests on ${cited ? nameOf(cited) : "a claim"}, which is refuted. Cite what refuted it instead.`,
    );
  const twin = refuted.get(plainWords(entry.claim));
  return twin ? say(`The same claim is refuted at ${nameOf(twin)}. Remove one of the two.`) : [];
}

/** Code cannot read meaning: it sees a contradiction that is declared, or one sentence with and without a negation. */
function contradictionFindings(
  live: KnowledgeLine[],
  all: KnowledgeLine[],
  named: (ids: string[]) => KnowledgeLine[],
): Finding[] {
  const registered = askedTogether(all);
  const seen = new Map<string, KnowledgeLine>();
  return live.flatMap((entry) => {
    const rivals = named(entry.contradicts).filter(({ tag }) => !INERT.includes(tag ?? ""));
    if (ASSERTED.includes(entry.tag ?? "")) {
      const { stem, negated } = polarity(entry.claim);
      const opposite = seen.get(`${!negated} ${stem}`);
      if (opposite) rivals.push(opposite);
      seen.set(`${negated} ${stem}`, entry);
    }
    const rival = rivals.find((other) => !registered(entry, other));
    return rival
      ? finding(
          "CONTRADICTION_UNREGISTERED",
          entry,
          `This contradicts ${nameOf(rival)}. Add an open question that names both by id, or quotes both.`,
        )
      : [];
  });
}

function polarity(claim: string): { stem: string; negated: boolean } {
  const spelled = claim
    .replace(/\bcan(?:not|['’]t)\b/gi, "can not")
    .replace(/\bwon['’]t\b/gi, "will not")
    .replace(/n['’]t\b/gi, " not");
  const words = plainWords(spelled).split(" ");
  const kept = words.filter((word) => !NEGATIONS.has(word));
  // "Blocks" and "does not block" are one verb.
  const stem = kept
    .filter((word) => !/^(?:do|does|always|siempre)$/.test(word))
    .map((word) => word.replace(/e?s$|e$/, ""));
  return { stem: stem.join(" "), negated: (words.length - kept.length) % 2 === 1 };
}
