interface Visit<Node> {
  node: Node;
  order: number;
  /** The earliest unsettled node that it is known to reach. */
  lowest: number;
  edges: Node[];
  settled: boolean;
}

/** The nodes that lead back to themselves. Tarjan's algorithm, with a stack of its own since a chain can be long. */
export function nodesInLoops<Node>(nodes: Node[], edgesOf: (node: Node) => Node[]): Set<Node> {
  const looped = new Set<Node>();
  const visits = new Map<Node, Visit<Node>>();
  const path: Visit<Node>[] = [];
  const unsettled: Visit<Node>[] = [];
  const enter = (node: Node): void => {
    const visit = { node, order: visits.size, lowest: visits.size, edges: [...edgesOf(node)], settled: false };
    if (visit.edges.includes(node)) looped.add(node);
    visits.set(node, visit);
    path.push(visit);
    unsettled.push(visit);
  };

  for (const root of nodes) {
    if (!visits.has(root)) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const next = visit.edges.at(-1);
      if (next !== undefined) {
        const known = visits.get(next);
        if (!known) enter(next);
        else {
          if (!known.settled) visit.lowest = Math.min(visit.lowest, known.lowest);
          visit.edges.pop();
        }
        continue;
      }
      path.pop();
      if (visit.lowest < visit.order) continue;
      const group = unsettled.splice(unsettled.lastIndexOf(visit));
      for (const member of group) {
        member.settled = true;
        if (group.length > 1) looped.add(member.node);
      }
    }
  }
  return looped;
}
