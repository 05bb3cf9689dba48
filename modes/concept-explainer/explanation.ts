import { ADDRESS, AUTHOR, textsIn, withoutCode } from "cs-scientist/evidence";
import {
  badInput,
  inline,
  list,
  nonEmptyList,
  oneLine,
  pageWords,
  prose,
  type Request,
  text,
  z,
} from "cs-scientist/mode";

const LEVELS = ["accessible", "practitioner", "researcher"] as const;
export type Level = (typeof LEVELS)[number];

// Addresses that are set aside for examples, and lead to no source.
const EXAMPLE =
  /^(?:(?:\w+:\/\/)?(?:[\w-]+\.)*(?:example(?:\.(?:com|org|net))?|localhost|test|invalid)(?!\.?[\w-])|10\.1000\/)/i;
const PUBLICATION = /^(?:10\.|arxiv:)|\b(?:doi|arxiv)\.org\//i;

const NOTICE = "This is a model's account, not checked against any source. Code checked its form, not its truth.";

const WORDS = pageWords(NOTICE, {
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
});

const shared = {
  explanation: text(),
  terms: nonEmptyList(z.object({ term: text(), meaning: text() })),
  question: text(),
  answer: text(),
};

export const Draft = z.object({
  concept: text(),
  in_short: text("One sentence"),
  accessible: z.object({ ...shared, analogy: text(), analogy_breaks: text() }).nullish(),
  practitioner: z
    .object({ ...shared, worked_example: text(), when_to_use: text(), pitfalls: nonEmptyList(text()) })
    .nullish(),
  researcher: z
    .object({ ...shared, statement: text(), limits: nonEmptyList(text()), open_problems: list(text()) })
    .nullish(),
  ...WORDS.fields,
});
type Draft = z.infer<typeof Draft>;

export function problemsOf(draft: Draft, levels: Level[]): string[] {
  return [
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
}

/** A request may end with a level. */
export function levelsOf({ args, text }: Request): Level[] {
  const last = /\s(\w+)$/.exec(text.trim().toLowerCase())?.[1];
  const asked = args?.map((arg) => arg.text.trim().toLowerCase()) ?? LEVELS.filter((level) => level === last);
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

export function pageOf(draft: Draft): object {
  const { headings, notice } = WORDS.of(draft);
  const levels = LEVELS.flatMap((level) => {
    const written = draft[level];
    if (!written) return [];
    const { explanation, terms, question, answer, ...own } = written;
    const parts = (Object.entries(own) as [keyof typeof headings, string | string[]][])
      .filter(([, content]) => content.length > 0)
      .map(([key, content]) => ({
        heading: headings[key],
        text: typeof content === "string" ? prose(content) : null,
        items: typeof content === "string" ? [] : content.map(inline),
      }));
    return {
      heading: headings[level],
      explanation: prose(explanation),
      parts,
      terms: terms.map(({ term, meaning }) => ({ term: inline(term), meaning: inline(meaning) })),
      question: prose(question),
      answer: prose(answer),
    };
  });
  return { headings, notice, concept: inline(draft.concept), summary: inline(draft.in_short), levels };
}
