import type { AnyNode } from "acorn";
import { conditionsOf } from "../conditions.ts";
import { callsOf, globalName, isCallOf } from "../globals.ts";
import type { Report } from "../rule.ts";
import type { Script } from "../script.ts";
import { isFunction, keyOf, methodCall, within } from "../syntax.ts";
import { readsOf, takesApart, usesOf } from "../uses.ts";
import { codeBehind, helperOf } from "../values.ts";

/** What one use of the results does about a null among them. */
type Handling = "tests" | "throws" | "ignores";

const PREDICATES = ["filter", "some", "every", "find", "findIndex", "findLast"];
const VISITORS = [...PREDICATES, "map", "flatMap", "forEach"];

export function checkNulls(script: Script, report: Report): void {
  report(
    "parallel-filter-boolean",
    callsOf(script, "parallel", "pipeline").filter((call) => {
      const uses = usesOf(script, call).filter((use) => reachesItems(script.parentOf(use)));
      const tests = uses.filter((use) => ofList(script, use).includes("tests"));
      if (tests.length === 0) return uses.length > 0;
      return uses.some((use) => ofList(script, use).includes("throws") && !tests.some((at) => clears(script, at, use)));
    }),
    "A branch that fails gives null, which is not handled here. Add .filter(Boolean), or test each result.",
  );
}

function reachesItems(user: AnyNode | undefined): boolean {
  return user?.type === "MemberExpression" ? keyOf(user) !== "length" : user?.type !== "ExpressionStatement";
}

/** Whether a test of the whole list protects a later use: `all = all.filter(Boolean)`, or `if (all.includes(null))`. */
function clears(script: Script, test: AnyNode, use: AnyNode): boolean {
  const [, , call, holder] = script.outwards(test);
  if (methodCall(call)?.name !== "filter")
    return conditionsOf(script, use).some((condition) => codeBehind(script, condition).includes(test));
  if (holder?.type !== "AssignmentExpression" || holder.end > use.start) return false;
  return readsOf(script, holder.left)?.includes(use) ?? false;
}

function ofList(script: Script, list: AnyNode): Handling[] {
  const [, parent, holder] = script.outwards(list);
  const each = (pattern: AnyNode | null | undefined): Handling[] =>
    /^(?:Object|Array)Pattern$/.test(pattern?.type ?? "")
      ? ["throws"]
      : ofItems(script, readsOf(script, pattern) ?? []);
  const call = methodCall(holder);
  if (holder && call?.object === list) {
    const [callback] = call.inputs;
    if (call.name === "includes" || (callback && globalName(script, callback) === "Boolean")) return ["tests"];
    if (call.name === "entries") {
      const pair = loopVariable(script.parentOf(holder));
      return pair?.type === "ArrayPattern" ? each(pair.elements[1]) : [];
    }
    const parameters = helperOf(script, callback)?.params ?? [];
    return call.name === "reduce" ? each(parameters[1]) : VISITORS.includes(call.name) ? each(parameters[0]) : [];
  }
  if (parent?.type === "MemberExpression" && parent.computed) return ofItems(script, [parent]);
  if (parent?.type === "VariableDeclarator" && parent.id.type === "ArrayPattern")
    return parent.id.elements.flatMap(each);
  return each(loopVariable(parent));
}

function loopVariable(loop: AnyNode | undefined): AnyNode | undefined {
  return loop?.type === "ForOfStatement" && loop.left.type === "VariableDeclaration"
    ? loop.left.declarations[0]?.id
    : undefined;
}

function ofItems(script: Script, items: AnyNode[]): Handling[] {
  return items
    .flatMap((item) => [item, ...usesOf(script, item)])
    .map((use) => {
      if (!takesApart(script, use)) return isTested(script, use) ? "tests" : "ignores";
      const name = (node: AnyNode) => script.bindingOf(node.type === "MemberExpression" ? node.object : node);
      const tested = conditionsOf(script, use).some((test) => within(test).some((node) => name(node) === name(use)));
      return tested ? "tests" : "throws";
    });
}

function isTested(script: Script, item: AnyNode): boolean {
  const path = script.outwards(item);
  const parent = path[1];
  switch (parent?.type) {
    case "IfStatement":
    case "ConditionalExpression":
      return parent.test === item;
    case "LogicalExpression":
      return parent.left === item;
    case "UnaryExpression":
      return true;
    case "MemberExpression":
      return parent.optional;
    case "BinaryExpression":
      return /^[!=]==?$/.test(parent.operator);
    case "CallExpression":
      return isCallOf(script, parent, "Boolean", "Array.isArray");
    case "ReturnStatement":
    case "ArrowFunctionExpression":
      return PREDICATES.includes(methodCall(path[path.findIndex(isFunction) + 1])?.name ?? "");
    default:
      return false;
  }
}
