import { masteryOf, masteryText } from "cs-scientist/evidence";
import { cell, codeBlock, inline, plain, prose } from "cs-scientist/mode";
import { citationOf, isOutside, TIERS, taughtConcepts } from "../course/index.ts";
import type { Lesson, Render } from "./lesson.ts";
import { mermaidMap } from "./mermaid.ts";
import { referenceText, unitView } from "./unit.ts";

/** lesson.md */
export function lessonText(lesson: Lesson, render: Render): string {
  const mastery = masteryOf(taughtConcepts(lesson), lesson);
  const text = render("templates/lesson.md", {
    topic: plain(lesson.topic),
    objective: inline(lesson.objective),
    outcome: plain(masteryText(mastery)),
    caveats: lesson.caveats.map(plain),
    mastery: mastery.map((each) => ({ ...each, name: cell(each.name), exercises: each.exercises.join(", ") })),
    sources: lesson.sources.map(({ title }) => plain(title)),
    map: mermaidMap(lesson),
    concepts: lesson.concepts.map((concept) => {
      const citation = citationOf(concept, lesson.sources);
      const missing = isOutside(concept) ? "outside the sources" : "not stated in the sources";
      const reference = citation ? plain(referenceText(citation)) : missing;
      return { name: cell(concept.name), tag: concept.tag, summary: cell(concept.summary), reference };
    }),
    units: lesson.units.map((_, index) => unitSection(lesson, index)),
    tiers: TIERS.map(({ tier, name }) => ({ tier, name, exercises: exerciseSections(lesson, tier) })).filter(
      ({ exercises }) => exercises.length > 0,
    ),
  });
  return `${text.trim()}\n`;
}

function unitSection(lesson: Lesson, index: number): object {
  const { number, title, to, outside, steps } = unitView(lesson, index);
  return {
    number,
    title: inline(title),
    to: inline(to),
    outside: inline(outside),
    steps: steps && {
      intuition: prose(steps.intuition),
      quote: plain(steps.quote),
      reference: plain(steps.reference),
      meaning: prose(steps.definition.text),
      formulas: steps.formulas.map(({ text, page }) => ({ text: codeBlock(text.replaceAll("\n    ", "\n")), page })),
      rest: [steps.example, steps.counter_example, steps.implication, steps.link_back, steps.unlocks, steps.check].map(
        prose,
      ),
    },
  };
}

function exerciseSections(lesson: Lesson, tier: number): object[] {
  return lesson.exercises
    .filter((exercise) => exercise.tier === tier)
    .map((exercise) => ({
      id: inline(exercise.id),
      tests: taughtConcepts(lesson, exercise.concepts)
        .map(({ name }) => inline(name))
        .join("; "),
      overridden: exercise.overridden,
      skipped: lesson.skipped.includes(exercise.id),
      prompt: prose(exercise.prompt),
      key: prose(exercise.key),
      attempts: lesson.attempts
        .filter((attempt) => attempt.exercise === exercise.id)
        .map(({ answer, passed, feedback }) => ({
          answer: codeBlock(answer),
          result: passed === null ? "not graded" : passed ? "passed" : "not passed",
          feedback: prose(feedback),
        })),
    }));
}
