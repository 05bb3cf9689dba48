// Uses of what the person may not have given: arguments, and a budget.
import type { AnyNode } from "acorn";
import { conditionsOf, exitTestOf } from "../conditions.ts";
import { globalName, isCallOf } from "../globals.ts";
import type { Report } from "../rule.ts";
import type { Script } from "../script.ts";
import { within } from "../syntax.ts";
import { takesApart } from "../uses.ts";
import { codeBehind } from "../values.ts";

const NEED_A_VALUE = ["pipeline", "JSON.parse", "Object.keys", "Object.values", "Object.entries"];

export function checkArgs(script: Script, report: Report): void {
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
    reads(script, conditionsOf(script, node), "args");
  report(
    "args-unguarded",
    script.all("Identifier", "MemberExpression").filter((node) => isArgs(node) && needsValue(node) && !isGuarded(node)),
    "args is undefined when none are given, and this would throw. Test it first, or write args?.name or (args ?? {}).",
  );
}

export function checkBudget(script: Script, report: Report): void {
  const loops = script.all("WhileStatement", "DoWhileStatement", "ForStatement").filter((loop) => {
    const exits = within(loop.body).flatMap((node) => exitTestOf(node) ?? []);
    const ends = loop.test && loop.test.type !== "Literal" ? [loop.test] : exits;
    const tests = [...ends, ...exits, ...conditionsOf(script, loop)];
    return !isCounted(loop) && reads(script, ends, "budget.remaining") && !reads(script, tests, "budget.total");
  });
  const message =
    "With no budget set, budget.total is null and the budget never ends this loop. Test budget.total first.";
  report("budget-loop-unguarded", loops, message);
}

function reads(script: Script, tests: AnyNode[], global: string): boolean {
  return tests.some((test) => codeBehind(script, test).some((node) => globalName(script, node) === global));
}

/** Such as `for (let i = 0; i < 3 && …; i++)`, which ends with or without a budget. */
function isCounted(loop: AnyNode): boolean {
  if (loop.type !== "ForStatement" || !loop.update) return false;
  return loop.test?.type === "LogicalExpression" && loop.test.operator === "&&";
}
