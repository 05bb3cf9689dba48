import type { AnyNode } from "acorn";
import { callsOf, isCallOf } from "../globals.ts";
import { exitTestOf } from "../guards.ts";
import { breaches, type Rule } from "../rule.ts";
import type { Script } from "../script.ts";
import { methodCall, within } from "../syntax.ts";
import { awaits, codeBehind, constantOf, helperOf } from "../values.ts";

const ITEM_BY_ITEM = ["map", "filter", "flatMap", "flat"];
const REMEMBERS = ["add", "set", "push"];

export const pipeline: Rule = (script) =>
  breaches(
    "prefer-pipeline",
    callsOf(script, "parallel").filter((second) => {
      const chain = chainTo(script, second.arguments[0]);
      const first = chain.at(-1);
      if (!first || !isCallOf(script, first, "parallel")) return false;
      return chain.every((link) => treatsItemsAlone(script, link, chain)) && !hasWorkBetween(script, first, second);
    }),
    "Every item waits for the slowest of the barrier before, though it needs only its own result. Use pipeline().",
  );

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
