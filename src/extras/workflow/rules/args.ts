import type { AnyNode } from "acorn";
import { globalName, isCallOf } from "../globals.ts";
import { conditionsOf } from "../guards.ts";
import { breaches, type Rule } from "../rule.ts";
import { takesApart } from "../uses.ts";
import { codeBehind } from "../values.ts";

const NEED_A_VALUE = ["pipeline", "JSON.parse", "Object.keys", "Object.values", "Object.entries"];

export const args: Rule = (script) => {
  const isArgs = (node: AnyNode): boolean => globalName(script, node) === "args";
  const needsValue = (node: AnyNode): boolean => {
    const parent = script.parentOf(node);
    if (parent?.type !== "CallExpression") return takesApart(script, node);
    return parent.arguments[0] === node && isCallOf(script, parent, ...NEED_A_VALUE);
  };
  const defaults = script.all("AssignmentExpression").filter(({ left }) => isArgs(left));
  const isGuarded = (node: AnyNode): boolean =>
    defaults.some(({ end }) => end <= node.start) ||
    script.outwards(node).some((around) => {
      const parent = script.parentOf(around);
      return parent?.type === "TryStatement" && parent.block === around && parent.handler;
    }) ||
    conditionsOf(script, node).some((test) => codeBehind(script, test).some(isArgs));
  return breaches(
    "args-unguarded",
    script.all("Identifier", "MemberExpression").filter((node) => isArgs(node) && needsValue(node) && !isGuarded(node)),
    "args is undefined when none are given, and this would throw. Test it first, or write args?.name or (args ?? {}).",
  );
};
