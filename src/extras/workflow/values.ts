// Where a value comes from.
import type { AnyNode } from "acorn";
import type { NodeOf, Script } from "./script.ts";
import { type FunctionNode, isFunction, methodCall, within } from "./syntax.ts";

/** What a name that is never reassigned was declared as. */
export function constantOf(script: Script, node: AnyNode): AnyNode | undefined {
  const binding = script.bindingOf(node);
  if (!binding || binding.reassigned) return undefined;
  const { id, owner } = binding;
  if (owner.type === "VariableDeclarator") return owner.id === id ? (owner.init ?? undefined) : undefined;
  return isFunction(owner) && owner.id === id ? owner : undefined;
}

/**
 * The expressions that a node can stand for, through constants, conditionals, a helper's result and its callers'
 * arguments. An argument that a caller leaves out is `undefined`.
 */
export function valuesOf(
  script: Script,
  node: AnyNode | undefined,
  seen = new Set<AnyNode>(),
): (AnyNode | undefined)[] {
  if (!node) return [undefined];
  if (seen.has(node)) return [];
  seen.add(node);
  const origins = originsOf(script, node);
  return origins.length > 0 ? origins.flatMap((origin) => valuesOf(script, origin, seen)) : [node];
}

export function helperOf(script: Script, node: AnyNode | undefined): FunctionNode | undefined {
  const value = node && (constantOf(script, node) ?? node);
  return isFunction(value) ? value : undefined;
}

export function callersOf(script: Script, helper: FunctionNode): NodeOf<"CallExpression">[] {
  return script.all("CallExpression").filter(({ callee }) => helperOf(script, callee) === helper);
}

/**
 * The code behind a node: itself, the constants and helpers that it names, and what is pushed onto those. It stops at
 * an awaited result, since the code behind that has already run.
 */
export function codeBehind(script: Script, root: AnyNode): AnyNode[] {
  const found = new Set(within(root));
  for (const node of found) {
    const binding = script.bindingOf(node);
    if (!binding) continue;
    const { id, owner, reads } = binding;
    const declared = owner.type === "VariableDeclarator" ? owner.init : constantOf(script, id);
    const pushed = reads.flatMap((read) => {
      const member = script.parentOf(read);
      const call = methodCall(member && script.parentOf(member));
      return call?.object === read && call.name === "push" ? call.inputs : [];
    });
    for (const code of [declared, ...pushed]) {
      if (code && !found.has(code) && !awaits(script, code)) for (const part of within(code)) found.add(part);
    }
  }
  return [...found];
}

/** Whether evaluating the node waits. A function in it does not, until it is called. */
export function awaits(script: Script, node: AnyNode): boolean {
  const home = script.outwards(node).slice(1).find(isFunction);
  return within(node).some(
    (part) => part.type === "AwaitExpression" && script.outwards(part).find(isFunction) === home,
  );
}

function originsOf(script: Script, node: AnyNode): (AnyNode | undefined)[] {
  if (node.type === "ConditionalExpression") return [node.consequent, node.alternate];
  if (node.type === "CallExpression") return resultsOf(script, helperOf(script, node.callee));
  const constant = constantOf(script, node);
  if (constant) return [constant];
  const { id, owner, reassigned } = script.bindingOf(node) ?? {};
  if (!isFunction(owner) || reassigned) return [];
  const index = owner.params.findIndex(
    (each) => each === id || (each.type === "AssignmentPattern" && each.left === id),
  );
  const parameter = owner.params[index];
  if (!parameter) return [];
  const fallback = parameter.type === "AssignmentPattern" ? parameter.right : undefined;
  return callersOf(script, owner).map(
    ({ arguments: given }) =>
      given.find(({ type }, at) => at === index || (at < index && type === "SpreadElement")) ?? fallback,
  );
}

function resultsOf(script: Script, helper: FunctionNode | undefined): (AnyNode | undefined)[] {
  if (!helper) return [];
  if (helper.body.type !== "BlockStatement") return [helper.body];
  return within(helper.body).flatMap((node) =>
    node.type === "ReturnStatement" && script.outwards(node).find(isFunction) === helper
      ? [node.argument ?? undefined]
      : [],
  );
}
