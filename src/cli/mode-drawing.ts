import type { Graph, GraphStep } from "../protocol/graph.ts";

/** One line for each step, with its ways out below it. The steps that the runtime adds are folded into their own. */
export function drawingOf({ steps }: Graph): string {
  const declared = Object.entries(steps).filter(([, { partOf }]) => !partOf);
  const order = declared.map(([name]) => name);
  const width = Math.max(...order.map(({ length }) => length));
  let phase: string | undefined;

  /** The declared steps in which a route ends. */
  const ends = (target: string, seen: string[] = []): string[] => {
    const step = steps[target];
    if (!step?.partOf) return [target];
    return seen.includes(target) ? [] : Object.values(step.next).flatMap((next) => ends(next, [...seen, target]));
  };
  const arrow = (from: string, route: string, target: string): string => {
    const added = steps[target]?.partOf && ` ${THROUGH[steps[target].kind] ?? "…"}, then`;
    const names = [...new Set(ends(target))].map((name) =>
      order.includes(name) && order.indexOf(name) <= order.indexOf(from) ? `${name} ↑` : name,
    );
    return `${route === "next" ? "" : `${route} `}→${added ?? ""} ${names.join(" or ")}`;
  };

  return declared
    .flatMap(([name, step]) => {
      const heading = step.phase && step.phase !== phase ? [step.phase] : [];
      phase = step.phase ?? phase;
      const [first = "", ...others] = Object.entries(step.next).map(([route, target]) => arrow(name, route, target));
      const lead = `  ${name.padEnd(width)}  ${step.kind.padEnd(9)}  `;
      return [...heading, (lead + first).trimEnd(), ...others.map((line) => " ".repeat(lead.length) + line)];
    })
    .join("\n");
}

const THROUGH: Partial<Record<GraphStep["kind"], string>> = { ask: "you", consult: "an adviser" };
