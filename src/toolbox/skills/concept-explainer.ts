import * as z from "zod/mini";
import { ADDRESS, AUTHOR } from "../../evidence/prose/references.ts";
import { badInput } from "../../protocol/fault.ts";
import { inline, prose } from "../../protocol/markdown.ts";
import { list, some, words } from "../../protocol/schema.ts";
import { oneLine } from "../../protocol/text.ts";
import { render } from "../../runtime/render.ts";
import { textsIn, withoutCode } from "./draft-text.ts";
import { headingsField, headingsOf } from "./headings.ts";
import type { Job } from "./job.ts";
import { noticeField, noticeOf } from "./notice.ts";
import { skill } from "./skill.ts";

const LEVELS = ["accessible", "practitioner", "researcher"] as const;
type Level = (typeof LEVELS)[number];

// Addresses that are set aside for examples, and lead to no source.
const EXAMPLE =
  /^(?:(?:\w+:\/\/)?(?:[\w-]+\.)*(?:example(?:\.(?:com|org|net))?|localhost|test|invalid)(?!\.?[\w-])|10\.1000\/)/i;
const PUBLICATION = /^(?:10\.|arxiv:)|\b(?:doi|arxiv)\.org\//i;

const HEADINGS = {
  accessible: "In plain words",
  practitioner: "In practice",
  researcher: "In depth",
  analogy: "An analogy",
  analogy_breaks: "Where it breaks",
  worked_example: "A worked example",
  when_to_use: "When to use it",
  pitfalls: "Pitfalls",
  statement: "Precise statement",
  limits: "Limits",
  open_problems: "Open problems",
  terms: "Terms",
  question: "Check yourself",
  answers: "Answers",
};

const shared = {
  explanation: words(),
  terms: some(z.object({ term: words(), meaning: words() })),
  question: words(),
  answer: words(),
};

const Draft = z.object({
  concept: words(),
  in_short: words("One sentence"),
  accessible: z.nullish(z.object({ ...shared, analogy: words(), analogy_breaks: words() })),
  practitioner: z.nullish(
    z.object({ ...shared, worked_example: words(), when_to_use: words(), pitfalls: some(words()) }),
  ),
  researcher: z.nullish(
    z.object({ ...shared, statement: words(), limits: some(words()), open_problems: list(words()) }),
  ),
  headings: headingsField(HEADINGS),
  notice: noticeField("concept-explainer"),
});
type Draft = z.infer<typeof Draft>;

export const conceptExplainer = skill({
  file: "explanation.md",
  draft: Draft,
  async brief(job) {
    const levels = levelsOf(job);
    return Object.fromEntries(LEVELS.map((level) => [level, levels.includes(level)]));
  },
  async check(job, draft) {
    const levels = levelsOf(job);
    const problems = [
      ...LEVELS.filter((level) => levels.includes(level) !== Boolean(draft[level])).map((level) =>
        draft[level]
          ? `The level "${level}" was not asked for. Remove it.`
          : `The level "${level}" is missing. Write it.`,
      ),
      ...[...new Set(textsIn(draft).flatMap(referencesIn))].map(
        (reference) =>
          `"${oneLine(reference, 100)}" reads as a reference, and no source was checked. Remove it. A plain date can go in a sentence, and an address that is only an example in backticks.`,
      ),
    ];
    return problems.length > 0 ? { problems } : { value: { page: pageOf(draft) } };
  },
});

function levelsOf({ inputs }: Job): Level[] {
  const asked = inputs.map((input) => input.trim().toLowerCase());
  const unknown = asked.find((word) => word !== "all" && !LEVELS.some((level) => level === word));
  if (unknown !== undefined)
    throw badInput(
      `"${oneLine(unknown, 40)}" is not a level. Give ${LEVELS.join(", ")} or all; the concept goes in the draft.`,
    );
  return LEVELS.filter((level) => asked.length === 0 || asked.includes("all") || asked.includes(level));
}

function referencesIn(text: string): string[] {
  const sentences = withoutCode(text);
  const addresses = (text.match(ADDRESS) ?? []).filter(
    (address) => !EXAMPLE.test(address) && (PUBLICATION.test(address) || sentences.includes(address)),
  );
  return [...addresses, ...(sentences.match(AUTHOR) ?? [])];
}

function pageOf(draft: Draft): string {
  const h = headingsOf(HEADINGS, draft.headings);
  const levels = LEVELS.flatMap((level) => {
    const written = draft[level];
    if (!written) return [];
    const { explanation, terms, question, answer, ...own } = written;
    const parts = (Object.entries(own) as [keyof typeof h, string | string[]][])
      .filter(([, content]) => content.length > 0)
      .map(([key, content]) => ({
        heading: h[key],
        text: typeof content === "string" ? prose(content) : null,
        items: typeof content === "string" ? [] : content.map(inline),
      }));
    return {
      heading: h[level],
      explanation: prose(explanation),
      parts,
      terms: terms.map(({ term, meaning }) => ({ term: inline(term), meaning: inline(meaning) })),
      question: prose(question),
      answer: prose(answer),
    };
  });
  return render("skills/concept-explainer/page", {
    h,
    concept: inline(draft.concept),
    summary: inline(draft.in_short),
    levels,
    notice: noticeOf("concept-explainer", draft.notice),
  });
}
