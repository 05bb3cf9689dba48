import type { State } from "../../engine/state.ts";

/** The mode's phases in order, each with the ways back to it that the session took. */
export function phaseGraph(names: string[], entered: string[], state: State): object[] {
  return names.map((name, position) => {
    const returns = new Map<string, number>();
    let visits = 0;
    for (const [at, phase] of entered.entries()) {
      if (phase !== name) continue;
      visits++;
      const from = entered[at - 1] ?? "";
      if (names.indexOf(from) > position) returns.set(from, (returns.get(from) ?? 0) + 1);
    }
    const current = name === state.phase && state.status !== "completed";
    const unvisited = state.status === "completed" ? "not needed" : "not started";
    const now = state.status === "aborted" ? "stopped here" : "now";
    const visited = visits > 1 ? `${visits} visits` : "visited";
    return {
      name: name.replaceAll("_", " "),
      number: position + 1,
      current,
      visited: visits > 0,
      note: current ? now : visits > 0 ? visited : unvisited,
      returns: [...returns].map(([from, count]) => ({ from, count })),
    };
  });
}
