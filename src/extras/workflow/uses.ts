// Where a value goes.
import type { AnyNode } from "acorn";
import type { Script } from "./script.ts";
import { isFunction, methodCall } from "./syntax.ts";
import { callersOf, helperOf } from "./values.ts";

const SAME_ITEMS = ["flat", "slice", "concat", "reverse", "toReversed"];

/** The places where a node's value is put to use, after variables, `await` and helpers have passed it on. */
export function usesOf(script: Script, start: AnyNode): AnyNode[] {
  const reached = new Set([start]);
  const uses = [];
  for (const node of reached) {
    const next = passedOn(script, node);
    if (!next) uses.push(node);
    for (const each of next ?? []) reached.add(each);
  }
  return uses;
}

/** Where the name that a pattern declares is read. Undefined for a pattern that takes its value apart. */
export function readsOf(script: Script, pattern: AnyNode | null | undefined): AnyNode[] | undefined {
  return script.bindingOf(pattern?.type === "AssignmentPattern" ? pattern.left : pattern)?.reads;
}

/** Whether the use throws if the value is null or undefined. */
export function takesApart(script: Script, node: AnyNode): boolean {
  const [, parent, holder] = script.outwards(node);
  switch (parent?.type) {
    case "MemberExpression":
      return parent.object === node && !parent.optional;
    case "VariableDeclarator":
      return parent.init === node && parent.id.type !== "Identifier";
    case "ForOfStatement":
      return parent.right === node;
    case "SpreadElement":
      return holder?.type !== "ObjectExpression";
    default:
      return false;
  }
}

function passedOn(script: Script, node: AnyNode): AnyNode[] | undefined {
  const path = script.outwards(node);
  const [, parent, holder] = path;
  switch (parent?.type) {
    case "AwaitExpression":
    case "ChainExpression":
      return [parent];
    case "ConditionalExpression":
      return parent.test === node ? undefined : [parent];
    case "VariableDeclarator":
      return readsOf(script, parent.id);
    case "AssignmentExpression":
      return readsOf(script, parent.left);
    case "SpreadElement": {
      if (holder?.type === "ArrayExpression") return [holder];
      const call = methodCall(holder);
      return call?.name === "push" ? readsOf(script, call.object) : undefined;
    }
    case "MemberExpression": {
      const call = methodCall(holder);
      if (!holder || call?.object !== node) return undefined;
      if (call.name === "then") return readsOf(script, helperOf(script, call.inputs[0])?.params[0]);
      return SAME_ITEMS.includes(call.name) ? [holder] : undefined;
    }
    case "CallExpression":
      return readsOf(script, helperOf(script, parent.callee)?.params[(parent.arguments as AnyNode[]).indexOf(node)]);
    case "ReturnStatement":
    case "ArrowFunctionExpression": {
      const helper = path.slice(1).find(isFunction);
      const callers = helper ? callersOf(script, helper) : [];
      return callers.length > 0 ? callers : undefined;
    }
    default:
      return undefined;
  }
}
