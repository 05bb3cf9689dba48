import { type Ground, groundingProblems } from "cs-scientist/evidence";
import { codeSpan, fenced, inline, list, nonEmptyList, oneLine, pageWords, plain, text, z } from "cs-scientist/mode";
import type { Entry, Knowledge } from "./entries.ts";

const NOTICE =
  "Claims and references are copied from the knowledge base; their sources were not read again. A model chose the sections and wrote their purposes. Code checked its ids, figures in digits and citations, but not whether a purpose follows from its entries.";

const WORDS = pageWords(NOTICE, { gaps: "Gaps", unused: "Unused", references: "References" });
const KINDS = [
  "abstract",
  "introduction",
  "background",
  "method",
  "results",
  "discussion",
  "limitations",
  "conclusion",
] as const;
const ESTABLISHED = ["VERIFIED", "FACT"];
const SECTION_NUMBER = /^\d{1,2}(?:\.\d{1,2})*[.)]\s+/;

const ids = (description: string) => list(z.string().trim().toUpperCase()).describe(description);

const Section = z.object({
  heading: text("With no number"),
  kind: z.enum(KINDS),
  purpose: text("What the section argues, in a sentence or two"),
  entries: ids("The ids of the entries that it uses, in order"),
  negative_results: ids("Refuted entries that it reports as refuted"),
  gaps: list(text()).describe("What it needs and the knowledge base lacks"),
});

export const Draft = z.object({
  title: text(),
  sections: nonEmptyList(Section),
  ...WORDS.fields,
});

type Section = z.infer<typeof Section>;
type Draft = z.infer<typeof Draft>;

export function briefOf({ path, topic, entries }: Knowledge): object {
  const lines = entries.map(({ id, tag, claim, detail, faults }) =>
    oneLine(`${id} [${tag}${detail && `: ${detail}`}] ${claim}${faults.length > 0 ? " (fails kb validate)" : ""}`),
  );
  return { path, topic: oneLine(topic, 500), entries: fenced(lines.join("\n")) };
}

export function problemsOf(draft: Draft, knowledge: Knowledge): string[] {
  const usable = knowledge.entries.filter(({ tag }) => tag !== "REFUTED" && tag !== "SUPERSEDED");
  const problems = [
    ...groundingProblems("title", draft.title, groundOf("the knowledge base", usable, knowledge)),
    ...draft.sections.flatMap((section, at) => sectionProblems(`sections[${at}]`, section, knowledge)),
  ];
  if (draft.sections.every((section) => usedBy(section).length === 0))
    problems.push("sections: none uses an entry. Put each entry's id in the section where it belongs.");
  return problems;
}

function sectionProblems(field: string, section: Section, knowledge: Knowledge): string[] {
  const misuse = (id: string, asRefuted: boolean): string | null => {
    const entry = knowledge.entries.find((each) => each.id === id);
    if (!entry) return "is not in the knowledge base. Use an id from the brief, or name what is missing in gaps.";
    if (entry.tag === "SUPERSEDED") return "has been superseded. Leave it out.";
    if (asRefuted) return entry.tag === "REFUTED" ? null : "is not refuted. Move it to entries.";
    if (entry.tag === "REFUTED") return "is refuted and supports nothing. To report that, move it to negative_results.";
    if (section.kind !== "results") return null;
    if (!ESTABLISHED.includes(entry.tag))
      return `is tagged ${entry.tag}, so it is no result. Move it to another kind of section.`;
    return entry.faults.length > 0
      ? `is no result while it fails kb validate. Use it elsewhere, or tell the person: ${entry.faults[0]}`
      : null;
  };
  const misused = (["entries", "negative_results"] as const).flatMap((key) =>
    section[key].flatMap((id) => {
      const problem = misuse(id, key === "negative_results");
      return problem ? `${field}.${key}: ${oneLine(id, 40)} ${problem}` : [];
    }),
  );
  if (misused.length > 0) return misused;
  const own = groundOf(
    "the section's entries",
    knowledge.entries.filter(({ id }) => usedBy(section).includes(id)),
    knowledge,
  );
  const all = groundOf("the knowledge base", knowledge.entries, knowledge);
  return [
    ...groundingProblems(`${field}.heading`, section.heading, own),
    ...groundingProblems(`${field}.purpose`, section.purpose, own),
    ...section.gaps.flatMap((gap, at) => groundingProblems(`${field}.gaps[${at}]`, gap, all)),
  ];
}

function groundOf(name: string, entries: Entry[], { topic }: Knowledge): Ground {
  // No quote or run has to hold the figures of a question, or of a hypothesis that has no source.
  const lends = ({ tag, references }: Entry): boolean =>
    tag !== "OPEN" && (tag !== "HYPOTHESIS" || references.length > 0);
  const quotable = entries.flatMap(({ id, text }) => [id, text]);
  const texts = entries.flatMap((entry) => (lends(entry) ? [entry.id, entry.text] : entry.id));
  return { name, texts, quotable, question: topic };
}

function usedBy({ entries, negative_results }: Section): string[] {
  return [...new Set([...entries, ...negative_results])];
}

export function pageOf({ title, sections, ...translation }: Draft, { path, entries }: Knowledge): object {
  const named = (section: Section): Entry[] =>
    usedBy(section).flatMap((id) => entries.filter((each) => each.id === id));
  const used = [...new Set(sections.flatMap(named))];
  const references = [...new Set(used.flatMap((entry) => entry.references))];
  const shown = (entry: Entry): object => ({
    id: plain(entry.id),
    tag: plain(entry.tag),
    claim: inline(entry.claim),
    detail: inline(entry.detail),
    run: entry.run && { command: entry.run.command && codeSpan(entry.run.command) },
    evidence: plain(entry.evidence.join(", ")),
    conflicts: plain(entry.conflicts.join(", ")),
    cites: entry.references.map((each) => references.indexOf(each) + 1).join(", "),
  });
  const idsOf = (fits: (entry: Entry) => boolean, among = used): string =>
    plain(among.flatMap((entry) => (fits(entry) ? entry.id : [])).join(", "));
  const parts = sections.map((section, at) => ({
    heading: `${at + 1}. ${inline(section.heading.replace(SECTION_NUMBER, ""))}`,
    purpose: inline(section.purpose),
    entries: named(section).map(shown),
    gaps: section.gaps.map(inline),
  }));
  return {
    title: inline(title),
    path: codeSpan(path),
    sections: parts,
    ...WORDS.of(translation),
    noResults: !sections.some((section) => section.kind === "results" && usedBy(section).length > 0),
    facts: idsOf(({ tag, run }) => tag === "FACT" && !run),
    unrecorded: idsOf(({ run }) => run?.command === null),
    unproven: idsOf(({ tag }) => ["HYPOTHESIS", "SYNTHESIS", "OPINION"].includes(tag)),
    open: idsOf(({ tag }) => tag === "OPEN", entries),
    faults: entries.flatMap(({ id, faults }) => faults.map((fault) => plain(`${id}: ${fault}`))),
    unused: entries.filter((entry) => !used.includes(entry)).map(shown),
    references: references.map((each, at) => `${at + 1}. ${inline(each)}`),
  };
}
