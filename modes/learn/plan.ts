import type { Agent, Changes, Gate } from "cs-scientist/mode";
import { backgroundIsQuoted, contractIsRevised } from "./checks.ts";
import { type LearnContext, packPaths, type State } from "./pack.ts";
import { Plan, planOf } from "./results.ts";
import { recordDispatch, recordFinish } from "./run-record.ts";

const GATE = "GATE_1_LEARN";

export const plan: Agent<State, Plan> = {
  title: "Planning your study pack",
  role: "question-planner",
  prompt: "prompts/plan.md",
  data: (ctx) => ({ ...packPaths(ctx), revising: "plan" in ctx.session.results }),
  result: Plan,
  reads: (ctx) => [packPaths(ctx).question],
  writes(ctx) {
    const { plan, contract, guide, lessons } = packPaths(ctx);
    return [plan, guide, lessons, contract];
  },
  mayChangeNothing: (ctx) => ctx.objections("contract").answered,
  check: (plan, ctx) => [...backgroundIsQuoted(ctx, plan), ...contractIsRevised(ctx)],
  opened: (ctx, call) => recordDispatch(ctx, call, "planning", call.visit - 1, `revise after ${GATE}`),
  after: (_plan, ctx, call) => [
    { proofs: [{ kind: "quotes", file: ctx.result("plan"), from: packPaths(ctx).question }] },
    recordFinish(call, "planning"),
  ],
};

export const contract: Gate<State> = {
  id: GATE,
  subject: "the plan",
  criteria: [
    "Bounded: it says what is covered and what is left out, and one pack could cover it.",
    "The final goal is a capability, something the learner will be able to do, not a topic to know about.",
    "The core concepts are right for the subject and suffice for that goal.",
    "It fits the time that the learner stated. With no time stated, this is met.",
  ],
  artifacts: (ctx) => [ctx.accepted(packPaths(ctx).contract)],
  domain: (ctx) => planOf(ctx).field,
};

export function recordConcepts(ctx: LearnContext): Changes<State> {
  return {
    state: { stage: "planned" },
    knowledge: planOf(ctx).core_concepts.map(({ name, meaning }, at) => ({
      id: `C${at + 1}`,
      section: "Core concepts",
      tag: "CORE",
      text: `${name}: ${meaning}`,
    })),
  };
}
