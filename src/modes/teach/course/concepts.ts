import { repeated } from "../../../protocol/ids.ts";
import { quoteProblems } from "./citations.ts";
import type { Concept, SourceText } from "./schemas.ts";

/** A prerequisite that the sources lack. It is taught only with the student's consent, and labelled. */
export function isOutside({ tag, quote }: Concept): boolean {
  return tag === "PREREQUISITE" && !quote;
}

export function isMisconception({ tag }: Concept): boolean {
  return tag === "MISCONCEPTION";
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
