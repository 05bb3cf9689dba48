import { oneLine } from "cs-scientist/mode";
import { type Course, isMisconception, isOutside, needsOf, routeOf } from "../course/index.ts";

/** Nodes are numbered here, because a model's id could be a Mermaid keyword. */
export function mermaidMap({ concepts, map }: Course): string {
  const route = routeOf(map);
  const shown = concepts.filter((concept) => !isMisconception(concept));
  const node = (id: string) => `n${shown.findIndex((concept) => concept.id === id) + 1}`;
  const nodes = shown.map((concept) => {
    const text = `"${label(concept.name)}${isOutside(concept) ? label(" (outside the sources)") : ""}"`;
    if (map.goals.includes(concept.id)) return `${node(concept.id)}{{${text}}}`;
    return node(concept.id) + (route.includes(concept.id) ? `[${text}]` : `([${text}])`);
  });
  const edges = shown.flatMap(({ id }) => needsOf(map, id).map((need) => `${node(need)} --> ${node(id)}`));
  return ["flowchart TD", ...nodes, ...edges].join("\n  ");
}

function label(name: string): string {
  return oneLine(name).replace(/[^\p{L}\p{M}\p{N} ,]/gu, (character) => `#${character.codePointAt(0)};`);
}
