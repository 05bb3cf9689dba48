// What the session knows of the project: whose its changes are, what is frozen, and how its tests stood.
import {
  type Breach,
  type Checked,
  EMPTY_LEDGER,
  explainBreaches,
  type Freeze,
  filesOf,
  freezeTests,
  frozenBreaches,
  type GreenRuns,
  type Ledger,
  type RunnerUse,
  runnerBreaches,
  type Task,
  type TestRun,
  type Tree,
  type Work,
} from "cs-scientist/evidence";
import { type Changes, jsonDocument, keepJson, type Workbench } from "cs-scientist/mode";
import { type DevContext, distinct, type State, scopeOf, tasksOf, tasksSoFar, verifierCommands } from "./state.ts";

export const NOTHING_RUN: GreenRuns = { runs: [], problems: [], flakes: [], preexisting: [], weak: false };

export function workOf(context: DevContext): Work {
  const { state, json } = context;
  const tests = state.frozen ? [...(suiteBefore(context)?.tests ?? []), ...testsSoFar(context)] : [];
  return {
    ledger: ledgerOf(context),
    planned: plannedFiles(context),
    origin: state.origin ? json(state.origin).tree : {},
    freeze: state.frozen && json(state.frozen),
    testNames: tests.map(({ name }) => name),
  };
}

export function ledgerOf({ state, json }: DevContext): Ledger {
  return state.ledger ? json(state.ledger) : EMPTY_LEDGER;
}

/** Replaces these parts of the ledger. A ledger that stays the same is not stored again. */
export function keepLedger(parts: Partial<Ledger>): Changes<State> {
  return (now) => {
    const [was, is] = [ledgerOf(now), { ...ledgerOf(now), ...parts }];
    return jsonDocument(was) !== jsonDocument(is) && { state: { ledger: keepJson("ledger", is) } };
  };
}

export function plannedFiles(context: DevContext): string[] {
  return context.state.plan ? distinct(...tasksOf(context).flatMap(filesOf)) : [];
}

export function testsSoFar(context: DevContext): Task["tests"] {
  return tasksSoFar(context).flatMap(({ tests }) => tests);
}

/** The tests that these tasks, or the user's edits, take away. */
export function removedTests(context: DevContext, tasks: Task[]): string[] {
  return [...tasks.flatMap(({ remove_tests }) => remove_tests), ...ledgerOf(context).removedTests];
}

export function judgingCommands(context: DevContext): string[] {
  return distinct(...verifierCommands(context), ...tasksSoFar(context).map(({ command }) => command));
}

export function freezeOf({ state, json }: DevContext): Freeze {
  return json(state.frozen);
}

/** Freezes the plan's tests so far, the project's other tests, and `more`. */
export function freezeSoFar(context: DevContext, bench: Workbench, tree: Tree, more: string[] = []): Promise<Freeze> {
  return freezeTests(bench, tree, {
    tests: [...testsSoFar(context).map(({ file }) => file), ...more],
    code: tasksSoFar(context).flatMap(({ files }) => files),
    commands: judgingCommands(context),
  });
}

export async function changedFrozenFiles(context: DevContext, bench: Workbench, tree: Tree): Promise<Breach[]> {
  const { outputs } = ledgerOf(context);
  return (await frozenBreaches(bench, freezeOf(context), tree)).filter(({ path }) => !outputs.includes(path));
}

/** For the steps in which tests may be edited. */
export function weakenedSettings(context: DevContext, bench: Workbench, tree: Tree): Promise<Breach[]> {
  return runnerBreaches(bench, freezeOf(context), tree, runnerUse(context));
}

export function runnerUse(context: DevContext): RunnerUse {
  const launchers = Object.keys(freezeOf(context).frozen.runner);
  return { commands: judgingCommands(context), planned: plannedFiles(context), launchers };
}

/** A step's facts when it runs nothing, as when frozen files have changed. */
export async function refusal(bench: Workbench, found: Breach[]): Promise<GreenRuns & Checked> {
  return { ...NOTHING_RUN, problems: await explainBreaches(bench, found), breached: found.map(({ path }) => path) };
}

/** The last run of a command among stored facts. */
export function runIn(
  { state, json }: DevContext,
  key: "origin" | "before" | "verified",
  command?: string | null,
): TestRun | null {
  return json<Checked>(state[key]).runs.findLast((each) => each.command === command) ?? null;
}

/** The suite before the task. What passed under an earlier test command is still owed, whatever a later baseline saw. */
export function suiteBefore(context: DevContext): TestRun | null {
  const before = runIn(context, "before", scopeOf(context).verifier.test);
  if (!before || !context.state.owed) return before;
  const owed = new Set(context.json(context.state.owed));
  return {
    ...before,
    tests: before.tests.map((test) =>
      test.status === "failed" && owed.has(test.name) ? { ...test, status: "passed" } : test,
    ),
  };
}
