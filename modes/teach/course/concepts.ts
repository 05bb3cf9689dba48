import { repeated, unknownIds } from "cs-scientist/mode";
import { quoteProblems } from "./citations.ts";
import type { Concept, ConceptMap, Course, Exercise, SourceText } from "./schemas.ts";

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

/** The names of the taught concepts that an exercise tests. */
export function testedNames(course: Course, exercise: Exercise): string[] {
  return taughtConcepts(course, exercise.concepts).map(({ name }) => name);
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

export function needsOf({ dependencies }: ConceptMap, id: string): string[] {
  return [...new Set(dependencies.filter(({ concept }) => concept === id).flatMap(({ needs }) => needs))];
}

/** The shortest route: the goals and what they need, short of what is known, each after its needs. */
export function routeOf(map: ConceptMap): string[] {
  // A goal is taught even to a student who claims to know it, or there might be no lesson.
  const seen = new Set(map.known.filter((id) => !map.goals.includes(id)));
  const route: string[] = [];
  const visit = (id: string): void => {
    if (seen.has(id)) return;
    seen.add(id);
    needsOf(map, id).forEach(visit);
    route.push(id);
  };
  map.goals.forEach(visit);
  return route;
}

export function mapProblems(map: ConceptMap, concepts: Concept[]): string[] {
  const needed = [...map.goals, ...map.dependencies.flatMap(({ needs }) => needs)];
  const cycle = cycleOf(map);
  return [
    ...unknownIds("The map", [...needed, ...map.known, ...map.dependencies.map(({ concept }) => concept)], concepts),
    ...concepts
      .filter((concept) => isMisconception(concept) && needed.includes(concept.id))
      .map(({ id }) => `${id} is a misconception, so it cannot be a goal or a need. A unit will correct it.`),
    ...(cycle ? [`The map has a cycle: ${cycle.join(" needs ")}. Remove the weakest of these needs.`] : []),
  ];
}

function cycleOf(map: ConceptMap): string[] | undefined {
  const clear = new Set<string>();
  const search = (ids: string[], path: string[]): string[] | undefined => {
    for (const id of ids) {
      if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
      const cycle = clear.has(id) ? undefined : search(needsOf(map, id), [...path, id]);
      if (cycle) return cycle;
      clear.add(id);
    }
    return undefined;
  };
  const starts = map.dependencies.map(({ concept }) => concept);
  return search(starts, []);
}
