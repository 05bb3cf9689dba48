import type { AnyNode } from "acorn";
import type { Script } from "./script.ts";

/** The conditions that decide whether a node runs: those around it, and those of earlier ways out. */
export function conditionsOf(script: Script, node: AnyNode): AnyNode[] {
  return script.outwards(node).flatMap((child): AnyNode[] => {
    const parent = script.parentOf(child);
    switch (parent?.type) {
      case "IfStatement":
      case "ConditionalExpression":
      case "WhileStatement":
        return parent.test === child ? [] : [parent.test];
      case "SwitchStatement":
        return parent.discriminant === child ? [] : [parent.discriminant];
      case "LogicalExpression":
        return parent.right === child ? [parent.left] : [];
      case "Program":
      case "BlockStatement":
        return parent.body.flatMap((earlier) => (earlier.end <= child.start ? (exitTestOf(earlier) ?? []) : []));
      default:
        return [];
    }
  });
}

/** The test of an `if` that returns, throws, breaks or continues. */
export function exitTestOf(node: AnyNode): AnyNode | undefined {
  return node.type === "IfStatement" && [node.consequent, node.alternate].some(leaves) ? node.test : undefined;
}

function leaves(node: AnyNode | null | undefined): boolean {
  if (node?.type === "BlockStatement") return node.body.some(leaves);
  return /^(?:Return|Throw|Break|Continue)Statement$/.test(node?.type ?? "");
}
