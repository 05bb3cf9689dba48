import type { AnyNode } from "acorn";
import type { NodeOf, Script } from "./script.ts";
import { keyOf } from "./syntax.ts";
import { constantOf } from "./values.ts";

/** Such as "Date.now", however it is spelled: through globalThis, brackets, an alias or destructuring. */
export function globalName(script: Script, node: AnyNode, seen = new Set<AnyNode>()): string | null {
  if (seen.has(node)) return null;
  seen.add(node);
  if (node.type === "MemberExpression") return member(globalName(script, node.object, seen), keyOf(node));
  if (node.type === "ChainExpression") return globalName(script, node.expression, seen);
  if (node.type !== "Identifier") return null;
  const binding = script.bindingOf(node);
  if (!binding) return node.name;
  const { id, owner } = binding;
  if (owner.type === "VariableDeclarator" && owner.init && owner.id.type === "ObjectPattern")
    return nameTaken(id, owner.id, globalName(script, owner.init, seen));
  const value = constantOf(script, node);
  return value ? globalName(script, value, seen) : null;
}

/** Each place that takes hold of a global. The uses of an alias are not counted again. */
export function mentionsOf(script: Script, name: string): AnyNode[] {
  return script.all("Identifier", "MemberExpression").filter((node) => {
    const binding = script.bindingOf(node);
    if (binding && (binding.id !== node || constantOf(script, node))) return false;
    return globalName(script, node) === name;
  });
}

export function isCallOf(script: Script, node: AnyNode, ...names: string[]): boolean {
  if (node.type !== "CallExpression" && node.type !== "NewExpression") return false;
  return names.includes(globalName(script, node.callee) ?? "");
}

export function callsOf(script: Script, ...names: string[]): NodeOf<"CallExpression" | "NewExpression">[] {
  return script.all("CallExpression", "NewExpression").filter((node) => isCallOf(script, node, ...names));
}

function member(object: string | null, key: string | null): string | null {
  if (object === null || key === null) return null;
  return object === "globalThis" ? key : `${object}.${key}`;
}

/** What a pattern gives `id` when it takes apart the global named `whole`. */
function nameTaken(id: AnyNode, pattern: AnyNode, whole: string | null): string | null {
  if (pattern === id) return whole;
  if (pattern.type === "AssignmentPattern") return nameTaken(id, pattern.left, whole);
  if (pattern.type !== "ObjectPattern") return null;
  const part = pattern.properties.find(({ start, end }) => start <= id.start && id.end <= end);
  return part?.type === "Property" ? nameTaken(id, part.value, member(whole, keyOf(part))) : null;
}
