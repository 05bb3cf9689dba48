import { repeated } from "cs-scientist/mode";
import { quoteProblems } from "./citations.ts";
import type { Concept, Course, SourceText } from "./schemas.ts";

/** A prerequisite that the sources lack. It is taught only with the student's consent, and labelled. */
export function isOutside({ tag, quote }: Concept): boolean {
  return tag === "PREREQUISITE" && !quote;
}

export function isMisconception({ tag }: Concept): boolean {
  return tag === "MISCONCEPTION";
}

/** What the lesson sets out to teach, in order; with `among`, those of them that it lists. */
export function taughtConcepts({ concepts, units }: Course, among?: string[]): Concept[] {
  const ids = units.flatMap((unit) => unit.concepts).filter((id) => among?.includes(id) ?? true);
  return ids.flatMap((id) => concepts.filter((concept) => concept.id === id));
}

export function conceptProblems(concepts: Concept[], sources: SourceText[]): string[] {
  // A source seldom states the wrong beliefs about its subject.
  const sourced = concepts.filter((concept) => concept.quote || !(isOutside(concept) || isMisconception(concept)));
  return [
    ...repeated(concepts.map(({ id }) => id)).map((id) => `The id ${id} is given to more than one concept.`),
    ...(concepts.some(({ tag }) => tag === "CORE") ? [] : ["No concept is tagged CORE."]),
    ...sourced.flatMap((concept) => quoteProblems(`Concept ${concept.id}`, concept, sources)),
  ];
}
