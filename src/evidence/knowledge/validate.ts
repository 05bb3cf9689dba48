// The checks of `kb validate`.
import stronglyConnected from "strongly-connected-components";
import { oneLine } from "../../protocol/text.ts";
import { type KnowledgeLine, plainWords, readKnowledgeFile, TAGS } from "./entries.ts";
import { askedTogether } from "./questions.ts";

export interface KnowledgeFinding {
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

export function validateKnowledge(text: string): KnowledgeFinding[] {
  const entries = readKnowledgeFile(text);
  const byId = new Map(entries.toReversed().flatMap((entry) => (entry.id ? [[entry.id, entry] as const] : [])));
  const named = (ids: string[]): KnowledgeLine[] => ids.flatMap((id) => byId.get(id) ?? []);
  const refuted = new Map(
    entries.filter(({ tag }) => tag === "REFUTED").map((entry) => [plainWords(entry.claim), entry]),
  );
  const looped = entriesInLoops(entries, named);
  const registered = askedTogether(entries);
  const negated = negatedEntries(entries);
  const findings: KnowledgeFinding[] = [];
  for (const entry of entries) {
    const report = (code: KnowledgeFinding["code"], message: string | null): void => {
      if (message) findings.push({ code, line: entry.line, message });
    };
    report("TAG_CONSISTENCY", tagProblem(entry, byId));
    if (!entry.tag || INERT.includes(entry.tag)) continue;
    report("SOURCE_COMPLETENESS", sourceProblem(entry, byId));
    report("CIRCULAR_REF", circularProblem(entry, named(entry.evidence), looped));
    report("REFUTED_CONTAMINATION", refutedProblem(entry, named(entry.evidence), refuted));
    // Code cannot read meaning: it sees a contradiction that is declared, or one sentence with and without a negation.
    const rival = [...named(entry.contradicts), negated.get(entry)].find(
      (other) => other && !INERT.includes(other.tag ?? "") && !registered(entry, other),
    );
    const remedy = "Add an open question that names both by id, or quotes both.";
    if (rival) report("CONTRADICTION_UNREGISTERED", `This contradicts ${nameOf(rival)}. ${remedy}`);
  }
  return findings;
}

function entriesInLoops(entries: KnowledgeLine[], named: (ids: string[]) => KnowledgeLine[]): Set<KnowledgeLine> {
  const indexes = new Map(entries.map((entry, at) => [entry, at]));
  const edges = entries.map(({ evidence }) => named(evidence).flatMap((entry) => indexes.get(entry) ?? []));
  const isLoop = (group: number[]): boolean => group.length > 1 || group.some((at) => edges[at]?.includes(at));
  const looped = stronglyConnected(edges).components.filter(isLoop).flat();
  return new Set(looped.flatMap((at) => entries[at] ?? []));
}

function nameOf({ id, line }: KnowledgeLine): string {
  return id ? `${id} (line ${line})` : `line ${line}`;
}

function tagProblem(entry: KnowledgeLine, byId: Map<string, KnowledgeLine>): string | null {
  const { tag, id, sectionTag } = entry;
  if (!tag) return "This entry has no tag. Start it with one, such as [FACT] or [HYPOTHESIS].";
  if (!TAGS.includes(tag)) return `[${oneLine(tag, 40)}] is not a tag. Use one of: ${TAGS.join(", ")}.`;
  const first = id ? byId.get(id) : entry;
  if (first && first !== entry) return `The id ${id} is already used on line ${first.line}. Give this entry its own.`;
  if (sectionTag === "VERIFIED" && [...INFERRED, "REFUTED"].includes(tag))
    return `A [${tag}] entry stands under a heading for verified claims. Move it, or correct its tag.`;
  if (sectionTag === "REFUTED" && ASSERTED.includes(tag))
    return `A [${tag}] entry stands under a heading for refuted claims. Move it, or correct its tag.`;
  return null;
}

function sourceProblem(entry: KnowledgeLine, byId: Map<string, KnowledgeLine>): string | null {
  const sourced = [entry.detail, entry.source].some((text) => !NO_SOURCE.test(plainWords(text)));
  if (entry.tag === "FACT" && !sourced) return 'This fact has no source. End it with "— Source: title, year, URL".';
  if (entry.tag === "VERIFIED" && !sourced && !entry.evidence.some((id) => byId.has(id)))
    return "Nothing says what verified this claim. Write [VERIFIED: source or test].";
  const missing = entry.listedEvidence.filter((id) => !byId.has(id));
  return missing.length > 0 ? `No entry has the id ${missing.join(", ")}. Add it, or cite another.` : null;
}

function circularProblem(entry: KnowledgeLine, evidence: KnowledgeLine[], looped: Set<KnowledgeLine>): string | null {
  if (looped.has(entry)) return "This entry's evidence leads back to itself. Rest it on a source or a run.";
  if (!ASSERTED.includes(entry.tag ?? "")) return null;
  const inferred = evidence.find(({ tag }) => INFERRED.includes(tag ?? ""));
  if (!inferred && !entry.citedTags.some((tag) => INFERRED.includes(tag))) return null;
  const what = inferred ? `${nameOf(inferred)}, a [${inferred.tag}]` : "an inference";
  return `This [${entry.tag}] entry rests on ${what}. Cite a source or a run, or make it a hypothesis.`;
}

function refutedProblem(
  entry: KnowledgeLine,
  evidence: KnowledgeLine[],
  refuted: Map<string, KnowledgeLine>,
): string | null {
  const cited = evidence.find(({ tag }) => tag === "REFUTED");
  if (cited || entry.citedTags.includes("REFUTED"))
    return `This entry rests on ${cited ? nameOf(cited) : "a claim"}, which is refuted. Cite what refuted it instead.`;
  const twin = refuted.get(plainWords(entry.claim));
  return twin ? `The same claim is refuted at ${nameOf(twin)}. Remove one of the two.` : null;
}

/** For each fact or verified claim, the last one before it that says the opposite. */
function negatedEntries(entries: KnowledgeLine[]): Map<KnowledgeLine, KnowledgeLine | undefined> {
  const seen = new Map<string, KnowledgeLine>();
  const opposites = new Map<KnowledgeLine, KnowledgeLine | undefined>();
  for (const entry of entries.filter(({ tag }) => ASSERTED.includes(tag ?? ""))) {
    const { stem, negated } = polarity(entry.claim);
    opposites.set(entry, seen.get(`${!negated} ${stem}`));
    seen.set(`${negated} ${stem}`, entry);
  }
  return opposites;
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
