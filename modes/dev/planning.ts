// The agents that write the scope, the design and the plan.

import { Plan, planFitProblems, Scope, scopeProblems, TASK_GUIDE, verifierGuide } from "cs-scientist/evidence";
import {
  type Agent,
  type Changes,
  type Choose,
  type Council,
  councilRequest,
  keep,
  keepJson,
  list,
  nonEmptyList,
  text,
  z,
} from "cs-scientist/mode";
import { designText, planText, requestText, scopeText, verifierName } from "./documents.ts";
import { planReplies } from "./reviews.ts";
import { isBrief, ROLE, type State, scopeOf, verifierCommands } from "./state.ts";

const Design = z.object({
  components: nonEmptyList(z.object({ name: text(), interface: text() })),
  data_flow: text(),
  decisions: list(z.object({ choice: text(), reason: text(), discarded: list(text()), trade_off: text() })),
});
export type Design = z.infer<typeof Design>;

export const begin: Choose<State, "brief" | "scope"> = { route: (context) => (isBrief(context) ? "brief" : "scope") };

export const scope: Agent<State, { scope: Scope }> = {
  title: "Working out what to build and how to check it",
  role: ROLE,
  prompt: "prompts/scope.md",
  data: (context) => ({ request: requestText(context), verifier: verifierGuide(context.file) }),
  result: z.object({ scope: Scope }),
  check: ({ scope }) => scopeProblems(scope),
  after: ({ scope }) => keepScope(scope),
};

const Designed = z.object({ design: Design, council: councilRequest() });

export const design: Agent<State, z.infer<typeof Designed>, "written" | "council"> = {
  title: "Designing the change",
  role: ROLE,
  prompt: "prompts/design.md",
  data: (context) => ({
    request: requestText(context),
    scope: scopeText(context),
    earlier: context.state.design && context.pathOf(context.state.design),
  }),
  result: Designed,
  check: ({ design }) => designProblems(design),
  after: ({ design, council }) => [keepDesign(design), council ? "council" : "written"],
};

export const designCouncil: Council<State> = {
  brief: ({ steps }) => steps.design.council.brief,
  options: ({ steps }) => steps.design.council.options,
};

export const plan: Agent<State, { plan: Plan }> = {
  title: "Planning the tasks",
  role: ROLE,
  prompt: "prompts/plan.md",
  data: (context) => ({
    scope: scopeText(context),
    design: designText(context),
    tasks: TASK_GUIDE,
    // The findings may have gone to the designer as a note, and the planner needs them too.
    reviews: planReplies(context).map(context.pathOf),
    begun: context.state.starts > 0,
  }),
  result: z.object({ plan: Plan }),
  check: ({ plan }, context) => planFitProblems(plan, scopeOf(context)),
  after: ({ plan }) => keepPlan(plan),
};

export const brief: Agent<State, { scope: Scope; design: Design; plan: Plan }> = {
  title: "Planning the change",
  role: ROLE,
  prompt: "prompts/brief.md",
  data: (context) => ({
    request: requestText(context),
    verifier: verifierGuide(context.file),
    tasks: TASK_GUIDE,
    bug: context.state.bug !== null,
  }),
  result: z.object({ scope: Scope, design: Design, plan: Plan }),
  check: ({ scope, design, plan }, { state }) => [
    ...scopeProblems(scope),
    ...designProblems(design),
    ...planFitProblems(plan, scope),
    ...(state.bug ? regressionProblems(scope, plan) : []),
  ],
  after: ({ scope, design, plan }) => [keepScope(scope), keepDesign(design), keepPlan(plan)],
};

function keepScope(scope: Scope): Changes<State> {
  return [
    { state: { scope: keepJson("scope", scope), baseline: null }, verifier: verifierName(scope) },
    (now) => ({ proofs: [{ kind: "commands", commands: verifierCommands(now) }] }),
  ];
}

function keepDesign(design: Design): Changes<State> {
  return { state: { design: keepJson("design", design) } };
}

function keepPlan(plan: Plan): Changes<State> {
  return [
    { state: { plan: keepJson("plan", plan) } },
    (now) => ({ state: { planText: keep("plan.md", planText(now)), task: 0, verified: null } }),
  ];
}

function designProblems({ decisions }: Design): string[] {
  return decisions.flatMap(({ discarded }, at) =>
    discarded.length > 0 ? [] : [`Decision ${at + 1} has no discarded alternative. Name one, or drop the decision.`],
  );
}

function regressionProblems({ verifier }: Scope, { tasks: [first] }: Plan): string[] {
  const reproduces = first?.depends_on.length === 0 && first.tests.some(({ already_passes }) => !already_passes);
  return reproduces || !verifier.test ? [] : ["The first task must have a regression test that fails on the bug."];
}
