// A barrier is a call that waits for all its branches.
import type { AnyNode } from "acorn";
import { exitTestOf } from "../conditions.ts";
import { callsOf, isCallOf } from "../globals.ts";
import type { Report } from "../rule.ts";
import type { Script } from "../script.ts";
import { methodCall, within } from "../syntax.ts";
import { awaits, codeBehind, constantOf, helperOf, valuesOf } from "../values.ts";

const ITEM_BY_ITEM = ["map", "filter", "flatMap", "flat"];
const REMEMBERS = ["add", "set", "push"];

export function checkTimeouts(script: Script, report: Report): void {
  const startsAgents = (call: AnyNode) => codeBehind(script, call).some((node) => isCallOf(script, node, "agent"));
  const barriers = [
    ...callsOf(script, "parallel"),
    ...callsOf(script, "Promise.all", "Promise.allSettled").filter(startsAgents),
  ];
  report(
    "barrier-without-timeout",
    barriers.filter((barrier) => {
      const branches = valuesOf(script, barrier.arguments[0]).flatMap((list) => branchesOf(list, barrier));
      return !isRaced(script, barrier) && !branches.every((branch) => hasDeadline(script, branch));
    }),
    "One branch that hangs holds up all the others here. Race each against a timer: Promise.race with setTimeout.",
  );
}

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

export function checkPipelines(script: Script, report: Report): void {
  report(
    "prefer-pipeline",
    callsOf(script, "parallel").filter((second) => {
      const chain = chainTo(script, second.arguments[0]);
      const first = chain.at(-1);
      if (!first || !isCallOf(script, first, "parallel")) return false;
      return chain.every((link) => treatsItemsAlone(script, link, chain)) && !hasWorkBetween(script, first, second);
    }),
    "Every item waits for the slowest of the barrier before, though it needs only its own result. Use pipeline().",
  );
}

/** The steps from a list back to where it came from. */
function chainTo(script: Script, list: AnyNode | undefined): AnyNode[] {
  const chain: AnyNode[] = [];
  for (let link = list; link && !chain.includes(link); ) {
    chain.push(link);
    const call = methodCall(link);
    if (call) link = ITEM_BY_ITEM.includes(call.name) ? call.object : undefined;
    else link = link.type === "AwaitExpression" ? link.argument : constantOf(script, link);
  }
  return chain;
}

/** Removing duplicates, or comparing an item with the rest, does need all the results. */
function treatsItemsAlone(script: Script, link: AnyNode, chain: AnyNode[]): boolean {
  const callback = helperOf(script, methodCall(link)?.inputs[0]);
  if (!callback) return true;
  const lists = chain.flatMap((each) => script.bindingOf(each) ?? []);
  const seesOthers = codeBehind(script, callback).some((node) => lists.some((list) => list === script.bindingOf(node)));
  const remembers = within(callback).some((node) => REMEMBERS.includes(methodCall(node)?.name ?? ""));
  return callback.params.length < 3 && !seesOthers && !remembers;
}

function hasWorkBetween(script: Script, first: AnyNode, second: AnyNode): boolean {
  const block = script.outwards(first).find((node) => node.type === "Program" || node.type === "BlockStatement");
  const statements: AnyNode[] = block?.body ?? [];
  const [from = -1, to = -1] = [first, second].map((call) =>
    statements.findIndex(({ start, end }) => start <= call.start && call.end <= end),
  );
  if (to < 0 || statements[to]?.type === "IfStatement") return true;
  return statements.slice(from + 1, to).some((statement) => awaits(script, statement) || exitTestOf(statement));
}
