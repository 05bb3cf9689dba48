import type { AnyNode } from "acorn";
import { globalName } from "../globals.ts";
import { conditionsOf, exitTestOf } from "../guards.ts";
import { breaches, type Rule } from "../rule.ts";
import { within } from "../syntax.ts";
import { codeBehind } from "../values.ts";

export const budget: Rule = (script) => {
  const reads = (tests: AnyNode[], name: string): boolean =>
    tests.some((test) => codeBehind(script, test).some((node) => globalName(script, node) === name));
  return breaches(
    "budget-loop-unguarded",
    script.all("WhileStatement", "DoWhileStatement", "ForStatement").filter((loop) => {
      if (isCounted(loop)) return false;
      const exits = within(loop.body).flatMap((node) => exitTestOf(node) ?? []);
      const ends = loop.test && loop.test.type !== "Literal" ? [loop.test] : exits;
      return (
        reads(ends, "budget.remaining") && !reads([...ends, ...exits, ...conditionsOf(script, loop)], "budget.total")
      );
    }),
    "With no budget set, budget.total is null and the budget never ends this loop. Test budget.total first.",
  );
};

/** Such as `for (let i = 0; i < 3 && …; i++)`, which ends with or without a budget. */
function isCounted(loop: AnyNode): boolean {
  if (loop.type !== "ForStatement" || !loop.update) return false;
  return loop.test?.type === "LogicalExpression" && loop.test.operator === "&&";
}
