import { councilSteps } from "../../engine/council.ts";
import { type Gate, gateSteps } from "../../engine/gate.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { verifierGuideData } from "../../evidence/tests/suggest.ts";
import { oneLine } from "../../protocol/text.ts";
import { acceptedResult } from "../../protocol/worker-result.ts";
import { designProblems, planFitProblems, scopeProblems } from "./checks.ts";
import { DESIGN_CRITERIA, PLAN_CRITERIA, SCOPE_CRITERIA } from "./criteria.ts";
import { designText, planText, requestShown, requestText, scopeText } from "./documents.ts";
import { type DevScene, type DevTurn, isBrief, keepJson, type Memory, scopeOf } from "./memory.ts";
import { planReviews, reviewSteps } from "./panels.ts";
import { Brief, Designed, type Plan, Planned, type Scope, Scoped } from "./results.ts";

const role = "cs-scientist-dev";

const LEVELS = ["Formal checks", "Automated tests", "A reproducible measurement", "A person, with written criteria"];

export const planningSteps: Steps<Memory> = {
  begin: {
    kind: "decide",
    phase: "SCOPE",
    decide: (turn) => (isBrief(turn) ? "brief" : "scope"),
    routes: { brief: "brief", scope: "scope" },
  },

  scope: worker<Memory, { scope: Scope }>({
    title: "Working out what to build and how to check it",
    phase: "SCOPE",
    role,
    template: "dev/scope",
    data: (scene) => ({ request: requestText(scene), verifier: verifierGuide(scene) }),
    result: Scoped,
    check: (_scene, { scope }) => scopeProblems(scope),
    accept(turn, { scope }) {
      keepScope(turn, scope);
      return "written";
    },
    routes: { written: "scope.review" },
  }),
  ...gateSteps<Memory>("scope.review", {
    subject: "the scope",
    id: "GATE_1_DEV",
    phase: "SCOPE",
    criteria: () => SCOPE_CRITERIA,
    artifacts: (scene) => [kept(scene, "scope")],
    show: (scene) => `${requestShown(scene)}\n${scopeText(scene)}`,
    domain,
    author: "scope",
    onward: "baseline",
  }),

  design: worker<Memory, Designed>({
    title: "Designing the change",
    phase: "DESIGN",
    role,
    template: "dev/design",
    data: (scene) => ({
      request: requestText(scene),
      scope: scopeText(scene),
      earlier: scene.memory.design && scene.pathOf(scene.memory.design),
    }),
    result: Designed,
    check: (_scene, { design }) => designProblems(design),
    accept(turn, { design, council }) {
      keepJson(turn, "design", design);
      return council ? "council" : "written";
    },
    routes: { written: "design.judges", council: "council" },
  }),
  ...councilSteps<Memory>("council", {
    brief: (scene) => askedCouncil(scene)?.brief ?? "",
    options: (scene) => askedCouncil(scene)?.options ?? [],
    onward: "design",
  }),
  ...reviewSteps("design", {
    phase: "DESIGN",
    criteria: () => DESIGN_CRITERIA,
    artifacts: (scene) => [kept(scene, "design")],
    show: (scene) => `${scopeText(scene)}\n${designText(scene)}`,
    domain,
    author: "design",
    onward: "plan",
  }),

  plan: worker<Memory, { plan: Plan }>({
    title: "Planning the tasks",
    phase: "PLAN",
    role,
    template: "dev/plan",
    data: (scene) => ({
      scope: scopeText(scene),
      design: designText(scene),
      tasks: scene.world.render("dev/task-guide", {}),
      // The findings may have gone to the designer as a note, and the planner needs them too.
      reviews: planReviews(scene),
      begun: scene.memory.starts > 0,
    }),
    result: Planned,
    check: (scene, { plan }) => planFitProblems(plan, scopeOf(scene)),
    accept(turn, { plan }) {
      keepPlan(turn, plan);
      return "written";
    },
    routes: { written: "plan.judges" },
  }),
  ...reviewSteps("plan", {
    ...wholePlan(),
    phase: "PLAN",
    criteria: () => PLAN_CRITERIA,
    author: "design",
    onward: "planned",
  }),

  brief: worker<Memory, Brief>({
    title: "Planning the change",
    phase: "SCOPE",
    role,
    template: "dev/brief",
    data: (scene) => ({
      request: requestText(scene),
      verifier: verifierGuide(scene),
      tasks: scene.world.render("dev/task-guide", {}),
      bug: scene.memory.bug !== null,
    }),
    result: Brief,
    check: (scene, { scope, design, plan }) => [
      ...scopeProblems(scope),
      ...designProblems(design),
      ...planFitProblems(plan, scope),
      ...(scene.memory.bug ? regressionProblems(scope, plan) : []),
    ],
    accept(turn, { scope, design, plan }) {
      keepScope(turn, scope);
      keepJson(turn, "design", design);
      keepPlan(turn, plan);
      return "written";
    },
    routes: { written: "brief.review" },
  }),
  ...gateSteps<Memory>("brief.review", {
    subject: "the plan",
    ...wholePlan(),
    id: "GATE_1_DEV",
    alsoDecides: ["GATE_2_DEV"],
    phase: "SCOPE",
    criteria: () => [...SCOPE_CRITERIA, ...DESIGN_CRITERIA, ...PLAN_CRITERIA],
    author: "brief",
    onward: "planned",
  }),
};

export function domain(scene: DevScene): string {
  return `Software engineering: ${oneLine(scopeOf(scene).problem, 200)}`;
}

function askedCouncil(scene: DevScene): Designed["council"] {
  return acceptedResult(scene.read(scene.result("design")), Designed).council;
}

function wholePlan(): Pick<Gate<Memory>, "artifacts" | "show" | "domain"> {
  return {
    artifacts: (scene) => [kept(scene, "planText")],
    show: (scene) => `${requestShown(scene)}\n${scene.read(kept(scene, "planText"))}`,
    domain,
  };
}

function verifierGuide(scene: DevScene): string {
  const guide = verifierGuideData((path) => (scene.world.file(path) ? scene.fileText(path) : null));
  return scene.world.render("dev/verifier-guide", guide);
}

function keepScope(turn: DevTurn, scope: Scope): void {
  const { level } = scope.verifier;
  keepJson(turn, "scope", scope);
  turn.remember("baseline", null);
  turn.emit({ type: "verifier_declared", verifier: `${LEVELS[level - 1]} (level ${level})` });
}

function keepPlan(turn: DevTurn, plan: Plan): void {
  keepJson(turn, "plan", plan);
  turn.remember("planText", turn.keep("plan.md", planText(turn)));
  startTasksOver(turn);
}

export function startTasksOver(turn: DevTurn): void {
  turn.remember("task", 0);
  turn.remember("verified", null);
}

function regressionProblems({ verifier }: Scope, { tasks: [first] }: Plan): string[] {
  const reproduces = first?.depends_on.length === 0 && first.tests.some(({ already_passes }) => !already_passes);
  return reproduces || !verifier.test ? [] : ["The first task must have a regression test that fails on the bug."];
}
