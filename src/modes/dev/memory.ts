import { jsonFiles } from "../../engine/memory.ts";
import type { Scene, Turn } from "../../engine/turn.ts";
import { isQuick } from "../../engine/turn.ts";
import type { Ref } from "../../protocol/action.ts";
import { inOrder } from "./plan-checks.ts";
import type { Design, Plan, Scope, Summary, Task } from "./results.ts";

/** Stored files that later steps build on. Each is null until its step has been taken. */
interface Kept {
  /** What the person asked for, and the bug that they reported last. */
  request: Ref;
  bug: Ref;
  scope: Ref;
  design: Ref;
  plan: Ref;
  /** plan.md. */
  planText: Ref;
  /** The facts of the first baseline, where the session's diff starts, and of the latest. */
  origin: Ref;
  baseline: Ref;
  /** The facts of the last whole run of the tests that was accepted. */
  before: Ref;
  /** The facts that hold what is frozen now. */
  frozen: Ref;
  /** What went wrong last, as the worker and the person read it. */
  failure: Ref;
  /** Why the worker wants to amend a test. */
  plea: Ref;
  /** The facts of a VERIFY that passed, and its diff. */
  verified: Ref;
  diff: Ref;
  summary: Ref;
}

export type Memory = { [Key in keyof Kept]: Ref | null } & {
  /** How many bugs have reopened the session. */
  bugs: number;
  /** The current task's place in the order of work. Past the end, all are done. */
  task: number;
  /** Counts every start of a task, so that a task that is done again gets new agents. */
  starts: number;
  /** What the runtime waits to see. */
  awaiting: "red" | "green" | "verify";
  /** Set while a review's findings may be mended in the tests. */
  thawed: boolean;
  /** The signature of each failed try since the last success. */
  tries: string[];
  /** The facts of each red, and of each run that met a flake. */
  reds: Ref[];
  flakes: Ref[];
  /** Each accepted amendment's reason. */
  amendments: Ref[];
  /** Which kind of panel sat on the current design and plan. Absent until one has. */
  panels?: Partial<Record<Subject, "panel" | "shadow">>;
  /** The names of the tests that had passed when the test command was last changed. Absent until then. */
  owed?: Ref | null;
  /** Whose the project's changes are, and the last look at it. Absent until the first look. */
  ledger?: Ref | null;
  look?: Ref | null;
  /** The step whose look ended in a question. */
  interrupted?: string;
  /** What failed at the last try, and on which files. */
  failedOn?: Ref | null;
  /** The hash of the change as it last went to its critic. A summary is written only once that review is over. */
  reviewed?: string | null;
};

export type Subject = "design" | "plan";

export type DevScene = Scene<Memory>;
export type DevTurn = Turn<Memory>;

/** The kept files that `stored` reads by key. An observation's facts are read by their Ref, with `jsonAt`. */
interface Written {
  scope: Scope;
  design: Design;
  plan: Plan;
  summary: Summary;
  owed: string[];
  failedOn: { files: string; failures: string[] };
}

export const { stored, keepJson } = jsonFiles<Written>();

export const scopeOf = (scene: DevScene): Scope => stored(scene, "scope");
export const designOf = (scene: DevScene): Design => stored(scene, "design");
export const tasksOf = (scene: DevScene): Task[] => inOrder(stored(scene, "plan").tasks);

export function taskOf(scene: DevScene): Task {
  const task = tasksOf(scene)[scene.memory.task];
  if (!task) throw new Error("Every task is done.");
  return task;
}

/** The current task and those before it. */
export function tasksSoFar(scene: DevScene): Task[] {
  return tasksOf(scene).slice(0, scene.memory.task + 1);
}

export function taskLabel(scene: DevScene): string {
  return `task ${scene.memory.task + 1} of ${tasksOf(scene).length}`;
}

/** Whether one call writes scope, design and plan. */
export function isBrief(scene: DevScene): boolean {
  return isQuick(scene) || scene.memory.bug !== null;
}

export function present(...commands: (string | null | undefined)[]): string[] {
  return [...new Set(commands.filter((command): command is string => Boolean(command)))];
}

export function verifierCommands(scene: DevScene): string[] {
  const { test, checks } = scopeOf(scene).verifier;
  return present(test, ...checks);
}

export function scopeCommands(scene: DevScene): string[] {
  return present(...verifierCommands(scene), scopeOf(scene).formatter);
}

export function taskCommand(scene: DevScene): string | null {
  return taskOf(scene).command || scopeOf(scene).verifier.test || null;
}
