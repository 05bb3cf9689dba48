import * as z from "zod/mini";
import { codeSpan, inline, plain } from "../../protocol/markdown.ts";
import { described, list, some, words } from "../../protocol/schema.ts";
import { oneLine } from "../../protocol/text.ts";
import { render } from "../../runtime/render.ts";
import { headingsField, headingsOf } from "./headings.ts";
import { noticeField, noticeOf } from "./notice.ts";
import { type Entry, type Knowledge, openKnowledge, reopenKnowledge } from "./research/entries.ts";
import { type Ground, groundingProblems } from "./research/grounding.ts";
import { Id } from "./research/id.ts";
import { listing } from "./research/listing.ts";
import { skill } from "./skill.ts";

const HEADINGS = { gaps: "Gaps", unused: "Unused", references: "References" };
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

const ids = (description: string) => described(list(Id), description);

const Section = z.object({
  heading: words("With no number"),
  kind: z.enum(KINDS),
  purpose: words("What the section argues, in a sentence or two"),
  entries: ids("The ids of the entries that it uses, in order"),
  negative_results: ids("Refuted entries that it reports as refuted"),
  gaps: described(list(words()), "What it needs and the knowledge base lacks"),
});

const Draft = z.object({
  title: words(),
  sections: some(Section),
  headings: headingsField(HEADINGS),
  notice: noticeField("paper-outline"),
});

type Section = z.infer<typeof Section>;
type Draft = z.infer<typeof Draft>;

export const paperOutline = skill({
  file: "outline.md",
  draft: Draft,
  async brief(job) {
    const { path, topic, entries } = openKnowledge(job);
    const lines = entries.map(({ id, tag, claim, detail, faults }) =>
      oneLine(`${id} [${tag}${detail && `: ${detail}`}] ${claim}${faults.length > 0 ? " (fails kb validate)" : ""}`),
    );
    return { path, topic: oneLine(topic, 500), entries: listing(job, "entries.txt", lines) };
  },
  async check(job, draft) {
    const knowledge = reopenKnowledge(job);
    const usable = knowledge.entries.filter(({ tag }) => tag !== "REFUTED" && tag !== "SUPERSEDED");
    const problems = [
      ...groundingProblems("title", draft.title, groundOf("the knowledge base", usable, knowledge)),
      ...draft.sections.flatMap((section, at) => sectionProblems(`sections[${at}]`, section, knowledge)),
    ];
    if (draft.sections.every((section) => usedBy(section).length === 0))
      problems.push("sections: none uses an entry. Put each entry's id in the section where it belongs.");
    return problems.length > 0 ? { problems } : { value: { page: outlinePage(draft, knowledge) } };
  },
});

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

function outlinePage({ title, sections, headings, notice }: Draft, { path, entries }: Knowledge): string {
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
  return render("skills/paper-outline/page", {
    title: inline(title),
    path: codeSpan(path),
    notice: noticeOf("paper-outline", notice),
    sections: parts,
    headings: headingsOf(HEADINGS, headings),
    noResults: !sections.some((section) => section.kind === "results" && usedBy(section).length > 0),
    facts: idsOf(({ tag, run }) => tag === "FACT" && !run),
    unrecorded: idsOf(({ run }) => run?.command === null),
    unproven: idsOf(({ tag }) => ["HYPOTHESIS", "SYNTHESIS", "OPINION"].includes(tag)),
    open: idsOf(({ tag }) => tag === "OPEN", entries),
    faults: entries.flatMap(({ id, faults }) => faults.map((fault) => plain(`${id}: ${fault}`))),
    unused: entries.filter((entry) => !used.includes(entry)).map(shown),
    references: references.map((each, at) => `${at + 1}. ${inline(each)}`),
  });
}
