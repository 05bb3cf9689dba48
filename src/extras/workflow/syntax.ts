import type { AnyNode } from "acorn";
import { full } from "acorn-walk";
import type { NodeOf } from "./script.ts";

export type FunctionNode = NodeOf<"FunctionDeclaration" | "FunctionExpression" | "ArrowFunctionExpression">;

export function isFunction(node: AnyNode | null | undefined): node is FunctionNode {
  return /^(?:Arrow)?Function/.test(node?.type ?? "");
}

/** The node and all that it holds. */
export function within(root: AnyNode): AnyNode[] {
  const nodes: AnyNode[] = [];
  full(root, (node) => nodes.push(node as AnyNode));
  return nodes;
}

/** The name in `x.name`, `x["name"]` or `{ name: … }`. Null when only running the script would tell. */
export function keyOf(node: NodeOf<"MemberExpression" | "Property">): string | null {
  const key = node.type === "Property" ? node.key : node.property;
  if (key.type === "Identifier") return node.computed ? null : key.name;
  if (key.type === "Literal") return String(key.value);
  return key.type === "TemplateLiteral" && key.expressions.length === 0 ? (key.quasis[0]?.value.cooked ?? null) : null;
}

/** The parts of `object.name(...inputs)`. */
export function methodCall(node: AnyNode | undefined): { object: AnyNode; name: string; inputs: AnyNode[] } | null {
  if (node?.type !== "CallExpression" || node.callee.type !== "MemberExpression") return null;
  return { object: node.callee.object, name: keyOf(node.callee) ?? "", inputs: node.arguments };
}
