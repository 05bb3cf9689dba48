import type { Graph } from "./graph.ts";

/** The built-in modes, those of the menu first and in its order. It loads none of their code. */
export const catalog: Omit<Graph, "steps">[];
