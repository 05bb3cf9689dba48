// The agents that write the scope, the design and the plan.

import {
  inOrder,
  Plan,
  planFitProblems,
  Scope,
  scopeProblems,
  TASK_GUIDE,
  testCommandProblems,
  verifierGuide,
} from "cs-scientist/evidence";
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
  optionalText,
  type Stored,
  text,
  z,
} from "cs-scientist/mode";
import { designText, planText, requestText, scopeText, verifierName } from "./documents.ts";
import { forgetPanel, planReplies } from "./reviews.ts";
import {
  type DevContext,
  distinct,
  isBrief,
  isSized,
  isWarm,
  ROLE,
  SIZES,
  type State,
  scopeCommands,
  scopeOf,
  THREAD,
  tasksOf,
  verifierCommands,
} from "./state.ts";

const Design = z.object({
  cause: optionalText(),
  components: nonEmptyList(z.object({ name: text(), interface: text() })),
  data_flow: text(),
  decisions: list(z.object({ choice: text(), reason: text(), discarded: list(text()), trade_off: text() })),
});
export type Design = z.infer<typeof Design>;

export const begin: Choose<State, "brief" | "scope"> = { route: (context) => (isBrief(context) ? "brief" : "scope") };

export const scope: Agent<State, { scope: Scope }> = {
  title: "Working out what to build and how to check it",
  role: ROLE,
  thread: THREAD,
  prompt: "prompts/scope.md",
  data: (context) => ({ request: requestText(context), verifier: verifierGuide(context.file, context.list) }),
  result: z.object({ scope: Scope }),
  check: ({ scope }, context) => scopeFaults(scope, context),
  after: ({ scope }, _context, { heard }) => [keepScope(scope), { state: { heard } }],
};

const Designed = z.object({ design: Design, council: councilRequest() });

export const design: Agent<State, z.infer<typeof Designed>, "written" | "council"> = {
  title: "Designing the change",
  role: ROLE,
  thread: THREAD,
  prompt: "prompts/design.md",
  data: (context) => ({
    scope: isWarm(context) ? "" : `${requestText(context)}\n${scopeText(context)}`,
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

/** A planner leaves out the parts that stay as they are. */
const Parts = z.object({ scope: Scope.optional(), design: Design.optional(), plan: Plan.optional() });
type Parts = z.infer<typeof Parts>;

/** Whose critic must judge what a planner gave. */
type Changed = "plan" | "scope";

export const plan: Agent<State, Parts, Changed> = {
  title: "Planning the tasks",
  role: ROLE,
  thread: THREAD,
  prompt: "prompts/plan.md",
  data: (context) => ({
    background: isWarm(context) ? "" : `${scopeText(context)}\n${designText(context)}`,
    tasks: TASK_GUIDE,
    // The findings may have gone to the designer as a note, and the planner needs them too.
    reviews: planReplies(context).map(context.pathOf),
    begun: context.state.starts > 0,
    spoken: context.session.remarks.length > context.state.heard && context.pathOf(context.state.scope),
  }),
  result: Parts.extend({ plan: Plan }),
  check: partProblems,
  after: (parts, context, { heard }) => [keepParts(parts, context, heard), changedPart(parts, context)],
};

export const planChange: Agent<State, Parts, Changed> = {
  ...plan,
  title: "Changing the plan",
  prompt: "prompts/plan-change.md",
  data: changeData,
  result: Parts,
  after(parts, context, { heard }) {
    const changed = changedPart(parts, context);
    const task = changed === "plan" ? tasksDone(parts, context) : 0;
    return [keepParts(parts, context, heard), { state: { task } }, changed];
  },
};

const Brief = z.object({ size: z.enum(SIZES).optional(), ...Parts.shape });

export const brief: Agent<State, z.infer<typeof Brief>, "planned" | "large"> = {
  title: "Planning the change",
  role: ROLE,
  thread: THREAD,
  prompt: "prompts/brief.md",
  data: (context) => ({
    change: context.state.plan && context.render("prompts/plan-change.md", changeData(context)),
    request: requestText(context),
    verifier: verifierGuide(context.file, context.list),
    tasks: TASK_GUIDE,
    bug: context.state.bug !== null,
    sizing: isSized(context),
  }),
  result: Brief,
  check: (result, context) =>
    isLarge(result, context) ? scopeFaults(result.scope, context) : partProblems(result, context),
  after(result, context, { heard }) {
    const size = result.size ?? context.state.size;
    if (!isLarge(result, context)) return [keepParts(result, context, heard), { state: { size } }, "planned"];
    const say = "This is a large change, so its scope, design and plan are each written and reviewed in turn.";
    return [keepScope(result.scope), { state: { size, stepwise: true, heard }, say }, "large"];
  },
};

/** A plan that came with it is judged, and not written again. */
function isLarge(result: z.infer<typeof Brief>, context: DevContext): result is { scope: Scope } {
  return isSized(context) && result.size === "large" && Boolean(result.scope) && !result.plan && !context.state.plan;
}

function changeData({ state, pathOf, file, list }: DevContext): object {
  const files = [state.scope, state.design, state.plan].map(pathOf);
  return { files, begun: state.frozen !== null, verifier: verifierGuide(file, list), tasks: TASK_GUIDE };
}

function withEarlier(parts: Parts, { state, json }: DevContext): Parts {
  const earlier = <Value>(file: Stored<Value> | null): Value | undefined => (file ? json(file) : undefined);
  return {
    scope: parts.scope ?? earlier(state.scope),
    design: parts.design ?? earlier(state.design),
    plan: parts.plan ?? earlier(state.plan),
  };
}

function scopeFaults(scope: Scope, { file, list }: DevContext): string[] {
  const { test } = scope.verifier;
  return [...scopeProblems(scope), ...(test ? testCommandProblems(test, file, list) : [])];
}

function partProblems(parts: Parts, context: DevContext): string[] {
  const all = withEarlier(parts, context);
  const { scope, design, plan } = all;
  if (!scope || !design || !plan)
    return Object.entries(all).flatMap(([name, part]) => (part ? [] : `${name} is missing. Give it too.`));
  return [
    ...scopeFaults(scope, context),
    ...distinct(...plan.tasks.map(({ command }) => command)).flatMap((each) =>
      testCommandProblems(each, context.file, context.list),
    ),
    ...designProblems(design),
    ...planFitProblems(plan, scope),
    ...(context.state.bug ? regressionProblems(scope, plan) : []),
  ];
}

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

function differs(name: "scope" | "design", parts: Parts, context: DevContext): boolean {
  return !isSame(withEarlier(parts, context)[name], withEarlier({}, context)[name]);
}

function changedPart(parts: Parts, context: DevContext): Changed {
  return differs("scope", parts, context) || differs("design", parts, context) ? "scope" : "plan";
}

/** How many of the first tasks are done, and the same in the new plan. Its last task is always taken. */
function tasksDone({ plan }: Parts, context: DevContext): number {
  const [was, is] = [tasksOf(context), inOrder((plan ?? context.json(context.state.plan)).tasks)];
  return is.findIndex((task, at) => at === is.length - 1 || at >= context.state.task || !isSame(task, was[at]));
}

function keepParts(parts: Parts, context: DevContext, heard: number): Changes<State> {
  const { scope, design, plan } = parts;
  return [
    scope && differs("scope", parts, context) && keepScope(scope),
    design && keepDesign(design),
    changedPart(parts, context) === "scope" && [forgetPanel("design"), forgetPanel("plan")],
    keepPlan(plan ?? context.json(context.state.plan)),
    { state: { heard } },
  ];
}

function keepScope(scope: Scope): Changes<State> {
  const { test, checks } = scope.verifier;
  // Once the work has begun, only another command calls for another baseline.
  const hasBaseline = (now: DevContext): boolean =>
    now.state.frozen !== null &&
    isSame(scopeCommands(now), distinct(test, ...checks, scope.formatter)) &&
    scopeOf(now).verifier.test === test;
  return [
    (now) => !hasBaseline(now) && { state: { baseline: null } },
    { state: { scope: keepJson("scope", scope) }, verifier: verifierName(scope) },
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
