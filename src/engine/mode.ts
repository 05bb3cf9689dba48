// A mode as the engine turns it. Each declared step has become one or more of these six kinds.
import type { Context, Untyped, Workbench } from "../mode/context.ts";
import type { Definition } from "../mode/define.ts";
import type { Agent, Given, Titled } from "../mode/steps.ts";
import { type Access, type AgentAction, type HumanAction, type Ref, slotOf } from "../protocol/action.ts";
import type { Payload } from "../protocol/envelope.ts";
import type { Graph } from "../protocol/graph.ts";
import type { Reading } from "../protocol/reading.ts";
import type { Role } from "../protocol/roles.ts";
import type { FanOut } from "./state.ts";
import type { Scene, Turn } from "./turn.ts";

interface StepBase extends Titled<Untyped> {
  /** Absent on a step that stays in the phase it finds. */
  phase?: string;
  /** Every way out, by name. */
  routes: Record<string, string>;
}

interface AgentStepBase extends StepBase, Pick<Agent, "each" | "required"> {
  role: Role;
  /** Names the route once every branch has ended; what `accept` returns for a branch is ignored. */
  join?(turn: Turn, outcome: FanOut): string;
  /** The stored files that its verdict is bound to. */
  artifacts?(scene: Scene): Ref[];
  /** Names a route to take with no call, as for work that has failed before; null calls the agent. */
  skip?(turn: Turn): string | null;
}

/** A step for an agent with tools, which writes result.json. */
export interface WorkerStep
  extends AgentStepBase,
    Pick<Agent, "result" | "reads" | "mayChangeNothing" | "thread" | "sameInstance"> {
  kind: "worker";
  task(scene: Scene): string;
  writes(scene: Scene): string[];
  access(scene: Scene): Access | undefined;
  check(scene: Scene, result: unknown, action: AgentAction): string[];
  opened(turn: Turn, action: AgentAction): void;
  /** Records what follows from an accepted result, and names the route. */
  accept(turn: Turn, result: unknown, action: AgentAction): string;
}

/** A step for a new agent with no tools, which gets a payload and replies in an envelope. */
export interface JudgeStep<Result = Untyped> extends AgentStepBase {
  kind: "judge";
  /** The gate that it decides, if any. */
  gate?: string;
  alsoDecides?: string[];
  withoutUserWords?: boolean;
  payload(scene: Scene): Payload;
  read(reply: string, scene: Scene): Reading<Result>;
  accept(turn: Turn, result: Result, action: AgentAction): string;
}

/** A step for the person. With no `options` it takes free text. */
export interface AskStep extends StepBase {
  kind: "ask";
  gateId: string;
  question(scene: Scene): string;
  options?: Given<string[], Untyped>;
  blocked?: string;
  accept(turn: Turn, answer: string, action: HumanAction): string;
}

export interface ObserveStep<Facts = Untyped> extends StepBase {
  kind: "observe";
  commands?: Given<string[], Untyped>;
  observe(scene: Scene, bench: Workbench): Facts | Promise<Facts>;
  accept(turn: Turn, facts: Facts): string;
}

/** A step that code takes alone. `decide` names the route, or at an end says where the result is. */
interface CodeStep extends StepBase {
  kind: "decide" | "end";
  decide(turn: Turn): string;
}

export type AgentStep = WorkerStep | JudgeStep;
export type Step = AgentStep | AskStep | ObserveStep | CodeStep;
export type Steps = Record<string, Step>;

/** The route target that ends a session with no result. */
export const ABORT = "abort";
/** The answer at a dead end that leads to the mode's `replan` step. */
export const REPLAN = "replan";

export interface View {
  path: string;
  text: string;
}

export interface Mode {
  name: string;
  definition: Definition;
  graph: Graph;
  /** Those whose status the state shows. */
  gates: string[];
  steps: Steps;
  /** What its own callbacks and its panel see of a turn. */
  context(scene: Scene): Context;
}

export function stepOf({ mode }: Scene, name: string): Step {
  const step = mode.steps[name];
  if (!step) throw new Error(`Mode ${mode.name} has no step ${name}.`);
  return step;
}

export function agentStepOf(scene: Scene, action: Pick<AgentAction, "step">): AgentStep {
  const step = stepOf(scene, action.step);
  if (step.kind !== "worker" && step.kind !== "judge") throw new Error(`Step ${action.step} is not an agent's.`);
  return step;
}

export function threadOf(scene: Scene, name: string, step: AgentStep): string | null {
  return step.kind === "worker" ? scene.value(step.thread ?? slotOf({ step: name, branch: scene.branch })) : null;
}
