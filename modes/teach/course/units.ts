import { repeated, unknownIds } from "cs-scientist/mode";
import { quoteProblems } from "./citations.ts";
import { isMisconception, isOutside } from "./concepts.ts";
import { needsOf, routeOf } from "./map.ts";
import type { Course, Explanation, SourceText } from "./schemas.ts";

export function unitProblems({ concepts, map, units }: Course): string[] {
  const route = routeOf(map);
  const taught = units.flatMap((unit) => unit.concepts);
  const placed = units.flatMap((unit) => unit.misconceptions);
  const misconceptions = concepts.filter(isMisconception).map(({ id }) => id);
  const unitOf = (id: string) => units.findIndex((unit) => unit.concepts.includes(id)) + 1;
  const unknown = unknownIds("A unit", [...taught, ...placed], concepts);
  if (unknown.length > 0) return unknown;
  return [
    ...route.filter((id) => !taught.includes(id)).map((id) => `${id} is on the route, and no unit teaches it.`),
    ...taught
      .filter((id) => !route.includes(id) && !map.known.includes(id))
      .map((id) => `Unit ${unitOf(id)} teaches ${id}, which is not on the route: ${route.join(", ")}.`),
    ...repeated(taught).map((id) => `${id} is taught more than once. Give it to one unit.`),
    ...taught.flatMap((id) =>
      needsOf(map, id)
        .filter((need) => route.includes(need) && unitOf(need) > unitOf(id))
        .map((need) => `Unit ${unitOf(id)} teaches ${id} before ${need} (unit ${unitOf(need)}), which it needs.`),
    ),
    ...misconceptions.filter((id) => !placed.includes(id)).map((id) => `No unit corrects the misconception ${id}.`),
    ...placed.filter((id) => !misconceptions.includes(id)).map((id) => `${id} is not tagged MISCONCEPTION.`),
  ];
}

/** `index` counts units from 0. */
export function explanationProblems(
  { definition, uses }: Explanation,
  index: number,
  { concepts, map, units }: Course,
  sources: SourceText[],
): string[] {
  const own = concepts.filter(({ id }) => units[index]?.concepts.includes(id));
  const early = uses.flatMap((id) => {
    const at = units.findIndex((unit) => unit.concepts.includes(id));
    return at > index && !map.known.includes(id)
      ? [`Unit ${index + 1} uses ${id}, which is not taught until unit ${at + 1}. Explain it without that concept.`]
      : [];
  });
  return [
    ...(own.every(isOutside) && !definition.quote ? [] : quoteProblems("The definition", definition, sources)),
    ...unknownIds("`uses`", uses, concepts),
    ...early,
  ];
}
