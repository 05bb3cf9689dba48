import { type Citation, citationOf, isOutside } from "../course/index.ts";
import type { Lesson, Render } from "./lesson.ts";

type Taught = Pick<Lesson, "concepts" | "units" | "explanations" | "sources">;

export function referenceText({ title, page }: Citation): string {
  return page ? `${title}, p. ${page}` : title;
}

/** The unit as the student reads it in a terminal or a chat. `index` counts from 0. */
export function unitText(lesson: Taught, index: number, render: Render): string {
  return render("templates/unit-text.md", unitView(lesson, index)).trim();
}

export function unitView({ concepts, units, explanations, sources }: Taught, index: number) {
  const [unit, explanation] = [units[index], explanations[index]];
  if (!unit) throw new Error(`There is no unit ${index + 1}.`);
  const citation = explanation && citationOf(explanation.definition, sources);
  return {
    number: index + 1,
    count: units.length,
    title: unit.title,
    to: unit.to,
    outside: concepts
      .filter((concept) => isOutside(concept) && unit.concepts.includes(concept.id))
      .map(({ name }) => name)
      .join(", "),
    steps: explanation
      ? {
          ...explanation,
          quote: citation ? (explanation.definition.quote ?? "").replace(/\s+/g, " ") : "",
          reference: citation ? referenceText(citation) : "",
          formulas: explanation.formulas.map(({ text, page }) => ({
            text: text.replace(/\r?\n/g, "\n    "),
            page: page ?? null,
          })),
        }
      : null,
  };
}
