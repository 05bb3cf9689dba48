import type { AnyNode } from "acorn";
import { callsOf, isCallOf } from "../globals.ts";
import { breaches, type Rule } from "../rule.ts";
import type { Script } from "../script.ts";
import { methodCall } from "../syntax.ts";
import { codeBehind, helperOf, valuesOf } from "../values.ts";

export const timeout: Rule = (script) => {
  const startsAgents = (call: AnyNode) => codeBehind(script, call).some((node) => isCallOf(script, node, "agent"));
  const barriers = [
    ...callsOf(script, "parallel"),
    ...callsOf(script, "Promise.all", "Promise.allSettled").filter(startsAgents),
  ];
  return breaches(
    "barrier-without-timeout",
    barriers.filter((barrier) => {
      const branches = valuesOf(script, barrier.arguments[0]).flatMap((list) => branchesOf(list, barrier));
      return !isRaced(script, barrier) && !branches.every((branch) => hasDeadline(script, branch));
    }),
    "One branch that hangs holds up all the others here. Race each against a timer: Promise.race with setTimeout.",
  );
};

function branchesOf(list: AnyNode | undefined, barrier: AnyNode): AnyNode[] {
  if (list?.type !== "ArrayExpression") return list ? [list] : [];
  // An empty list is filled later, which the code behind the barrier shows.
  return list.elements.length > 0 ? list.elements.filter((element) => element !== null) : [barrier];
}

/** Whether the barrier as a whole has a deadline. */
function isRaced(script: Script, barrier: AnyNode): boolean {
  return script.outwards(barrier).some((node) => {
    const helper = node.type === "CallExpression" && helperOf(script, node.callee);
    return isRace(script, node) || (helper && script.bindingOf(node.callee) && hasDeadline(script, helper));
  });
}

function hasDeadline(script: Script, code: AnyNode): boolean {
  return codeBehind(script, code).some((node) => isRace(script, node));
}

/** A timer alone is only a pause. */
function isRace(script: Script, node: AnyNode): boolean {
  if (!isCallOf(script, node, "Promise.race", "Promise.any", "Promise")) return false;
  const code = codeBehind(script, node);
  const waits = (part: AnyNode) => part.type === "AwaitExpression" || methodCall(part)?.name === "then";
  const hasRival = !isCallOf(script, node, "Promise") || code.some(waits);
  return hasRival && code.some((part) => isCallOf(script, part, "setTimeout"));
}
