import type { ZodType } from "zod";
import type { Context, Request as Intake, Workbench } from "../mode/context.ts";
import type { Inbox } from "../mode/define.ts";
import type { Access, AgentAction, HumanAction, Ref, RuntimeAction } from "../protocol/action.ts";
import { slotOf } from "../protocol/action.ts";
import type { Payload } from "../protocol/envelope.ts";
import type { Graph } from "../protocol/graph.ts";
import type { Reading } from "../protocol/reading.ts";
import type { Role } from "../protocol/roles.ts";
import { oneLine } from "../protocol/text.ts";
import type { FanOut } from "./state.ts";
import type { Scene, Turn, World } from "./turn.ts";

interface StepBase {
  /** Absent on a step that stays in the phase it finds. */
  phase?: string;
  /** Every way out, by name. */
  routes: Record<string, string>;
}

/** How a step appears in the progress that the person reads. */
export interface Titled<Memory> {
  /** What is going on, in the person's words: "Writing the tests". By default it is made from the step's name. */
  title?: string | ((scene: Scene<Memory>) => string);
  /** Leaves no line behind: the step announces its own result, or would come between a question and its answer. */
  quiet?: boolean;
}

/** Makes a step one action for each branch, side by side. The step's functions find theirs in `scene.branch`. */
export interface Branching<Memory> {
  branches(scene: Scene<Memory>): string[];
  /** A branch that fails goes to the person instead of being lost. */
  required?: boolean;
  /** Names the route once every branch has ended; what `accept` returns for a branch is ignored. */
  join(turn: Turn<Memory>, outcome: FanOut): string;
}

interface AgentStepBase<Memory> extends StepBase, Titled<Memory> {
  fanOut?: Branching<Memory>;
  role: Role;
  /** The stored files that its verdict is bound to. */
  artifacts?(scene: Scene<Memory>): Ref[];
  /** Names a route to take with no call, as for work that has failed before; null calls the agent. */
  skip?(turn: Turn<Memory>): string | null;
}

/** A step for an agent with tools, which writes result.json. */
export interface WorkerStep<Memory, Result = unknown> extends AgentStepBase<Memory> {
  kind: "worker";
  task?(scene: Scene<Memory>): string;
  template?: string;
  data?(scene: Scene<Memory>): object;
  result: ZodType<Result>;
  reads?(scene: Scene<Memory>): string[];
  /** The files that it must deliver. They are copied and watched once accepted. */
  writes?(scene: Scene<Memory>): string[];
  /** Whether it may hand in those files as they were. */
  mayChangeNothing?(scene: Scene<Memory>): boolean;
  access?(scene: Scene<Memory>): Access;
  check?(scene: Scene<Memory>, result: Result, action: AgentAction): string[];
  /** Steps with the same thread go to the same instance. By default a step is its own thread. */
  thread?(scene: Scene<Memory>): string;
  /** Its instance must be named, and only a person may replace it. */
  sameInstance?: boolean;
  opened?(turn: Turn<Memory>, action: AgentAction): void;
  /** Records what follows from an accepted result, and names the route. */
  accept(turn: Turn<Memory>, result: Result, action: AgentAction): string;
}

/** A step for a new agent with no tools, which gets a payload and replies in an envelope. */
export interface JudgeStep<Memory, Result = unknown> extends AgentStepBase<Memory> {
  kind: "judge";
  /** The gate that it decides, if any. */
  gate?: string;
  alsoDecides?: string[];
  /** Keeps the request and the user's later words from it, as from a grader of the user's own answers. */
  withoutUserWords?: boolean;
  payload(scene: Scene<Memory>): Payload;
  read(reply: string, scene: Scene<Memory>): Reading<Result>;
  accept(turn: Turn<Memory>, result: Result, action: AgentAction): string;
}

/** A step for the person. With no `options` it takes free text. */
export interface AskStep<Memory> extends StepBase {
  kind: "ask";
  gateId: string;
  question?(scene: Scene<Memory>): string;
  template?: string;
  data?(scene: Scene<Memory>): object;
  options?: string[] | ((scene: Scene<Memory>) => string[]);
  /** Set when the question means that the work is blocked. */
  blocked?: string;
  accept(turn: Turn<Memory>, answer: string, action: HumanAction): string;
}

/** A step in which the runtime finds facts out: the one part of a mode that may touch the world. */
export interface ObserveStep<Memory, Facts = unknown> extends StepBase, Titled<Memory> {
  kind: "observe";
  /** Every command that it may run. The person is asked first about any that they have not approved. */
  commands?(scene: Scene<Memory>): string[];
  observe(scene: Scene<Memory>, bench: Workbench): Promise<Facts>;
  accept(turn: Turn<Memory>, facts: Facts, action: RuntimeAction): string;
}

/** A step that code takes alone. */
export interface DecideStep<Memory> extends StepBase {
  kind: "decide";
  decide(turn: Turn<Memory>): string;
}

export interface EndStep<Memory> extends StepBase {
  kind: "end";
  /** Writes what is left to write, and says where the result is. */
  finish(turn: Turn<Memory>): string;
}

export type AgentStep<Memory> = WorkerStep<Memory> | JudgeStep<Memory>;
export type Step<Memory> =
  AgentStep<Memory> | AskStep<Memory> | ObserveStep<Memory> | DecideStep<Memory> | EndStep<Memory>;
export type Steps<Memory> = Record<string, Step<Memory>>;

/** The route target that ends a session with no result. */
export const ABORT = "abort";

export type { Intake, Workbench };

export interface Opening<Memory> {
  topic: string;
  begin(turn: Turn<Memory>): void;
}

export interface View {
  path: string;
  text: string;
}

export interface Mode<Memory = unknown> {
  name: string;
  graph?: Graph;
  /** What its own callbacks and its panel see. */
  context?(scene: Scene<Memory>): Context;
  inbox?: Inbox;
  viewerOpened?(turn: Turn<Memory>, outcome: { url: string; status: "ok" | "failed" }): void;
  /** In order, each with the goal that opens and closes with it. */
  phases: Record<string, (scene: Scene<Memory>) => string>;
  gates: string[];
  /** Gates that stay pending on a path where their work does not apply. */
  optionalGates?: string[];
  /** Whether it works from sources. */
  takesSources?: boolean;
  start: string;
  steps: Steps<Memory>;
  open(intake: Intake, world: World): Opening<Memory>;
  /** What the user asked for. It is added to each worker's and judge's prompt that does not hold it already. */
  request?(scene: Scene<Memory>): Ref | null;
  /** Takes out of an agent's question, findings or diagnosis what no later handoff may hold. */
  withhold?(scene: Scene<Memory>, text: string): string;
  /** Where to go to judge changed artifacts again; null when nothing judges them. */
  rejudge(turn: Turn<Memory>, paths: string[]): string | null;
  /** Readies its memory to do a phase again, and names the step to enter. */
  redo(turn: Turn<Memory>, phase: string): string;
  /** Takes up a report of a fault in a finished session's result, and names the step to enter. */
  reopen?(turn: Turn<Memory>, report: Ref): string;
  /** The result of a completed session, in a few lines of plain text. */
  gist?(scene: Scene<Memory>): string[];
  views?(scene: Scene<Memory>): View[];
}

/** Ties a step's checks and routing to its schema, then forgets the type so that steps fit in one table. */
export function worker<Memory, Result>(step: Omit<WorkerStep<Memory, Result>, "kind">): WorkerStep<Memory> {
  return { kind: "worker", ...step };
}

export function judge<Memory, Result>(step: Omit<JudgeStep<Memory, Result>, "kind">): JudgeStep<Memory> {
  return { kind: "judge", ...step };
}

export function observe<Memory, Facts>(step: Omit<ObserveStep<Memory, Facts>, "kind">): ObserveStep<Memory> {
  return { kind: "observe", ...step };
}

export function stepOf(mode: Mode, name: string): Step<unknown> {
  const step = mode.steps[name];
  if (!step) throw new Error(`Mode ${mode.name} has no step ${name}.`);
  return step;
}

export function agentStepOf(mode: Mode, action: Pick<AgentAction, "step">): AgentStep<unknown> {
  const step = stepOf(mode, action.step);
  if (step.kind !== "worker" && step.kind !== "judge") throw new Error(`Step ${action.step} is not an agent's.`);
  return step;
}

export function threadOf(scene: Scene, name: string, step: AgentStep<unknown>): string | null {
  return step.kind === "worker" ? (step.thread?.(scene) ?? slotOf({ step: name, branch: scene.branch })) : null;
}

/** A request as the state and the views name it. */
export function topicOf(request: string): string {
  return oneLine(request, 160);
}
