import { type Concept, citationOf, isMisconception, isOutside } from "./course/index.ts";
import type { Lesson } from "./state.ts";

const HEADERS = ["#separator:Tab", "#html:true", "#columns:Front\tBack\tTags", "#tags column:3"];
const OVERRIDDEN = "(This exercise failed its review, so the key may be wrong.)";

/** cards.tsv, in Anki's text import format: a card for each concept in a unit and each exercise. */
export function cardsTsv(lesson: Lesson): string {
  const inUnits = lesson.units.flatMap((unit) => [...unit.concepts, ...unit.misconceptions]);
  const missed = (id: string) => lesson.attempts.some(({ exercise, passed }) => exercise === id && passed === false);
  const cards = [
    ...lesson.concepts.filter(({ id }) => inUnits.includes(id)).map((concept) => conceptCard(concept, lesson)),
    ...lesson.exercises.map(({ id, tier, prompt, key, overridden }) => [
      prompt,
      overridden ? `${key}\n\n${OVERRIDDEN}` : key,
      `cs-scientist tier-${tier}${missed(id) ? " missed" : ""}`,
    ]),
  ];
  return `${[...HEADERS, ...cards.map((card) => card.map(field).join("\t"))].join("\n")}\n`;
}

function conceptCard(concept: Concept, { sources }: Lesson): string[] {
  const citation = citationOf(concept, sources);
  const back = [concept.summary];
  if (citation) back.push(`“${citation.quote}” (${citation.reference})`);
  if (isOutside(concept)) back.push("(From outside your sources.)");
  // Drilled under its bare name, a wrong belief would be learned as a fact.
  const front = isMisconception(concept) ? `Misconception: ${concept.name}` : concept.name;
  return [front, back.join("\n\n"), `cs-scientist ${concept.tag.toLowerCase()}`];
}

/**
 * HTML on one line with no tab or quotation mark, so that no field needs quoting. Character references also keep
 * Anki from seeing a comment (#) or a [sound:] or [latex] tag, and a spreadsheet from seeing a formula.
 */
function field(text: string): string {
  const reference = (character: string) => `&#${character.codePointAt(0)};`;
  return text
    .trim()
    .replace(/[&<>"[]|^[=+@#-]/g, reference)
    .replace(/(?<!`)`([^`\n]+)`(?!`)/g, "<code>$1</code>")
    .replace(/\r\n|[\r\n\u2028\u2029]/g, "<br>")
    .replaceAll("\t", "    ")
    .replace(/(?<=<br>| ) /g, "&nbsp;")
    .replace(/\p{Cc}/gu, reference);
}
