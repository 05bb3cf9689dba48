import { jsonAt, kept } from "../../engine/memory.ts";
import { ABORT, type Steps, type Workbench, worker } from "../../engine/mode.ts";
import { normalPath } from "../../evidence/project/paths.ts";
import { steersTests } from "../../evidence/project/runner-files.ts";
import { changesBetween, type Tree } from "../../evidence/project/tree.ts";
import { type GreenExpectation, judgeRed, matches } from "../../evidence/tests/judge.ts";
import { oneLine, plural } from "../../protocol/text.ts";
import {
  type Freeze,
  freezeOf,
  freezeTests,
  frozenBreaches,
  type Green,
  NOTHING_RUN,
  refusal,
  run,
  runIn,
  runnerBreaches,
  seekGreen,
  suiteBefore,
} from "./bench.ts";
import { claim, coding, editing, failureData, taskData } from "./iterate.ts";
import { ledgerOf } from "./ledger.ts";
import {
  type DevScene,
  type Memory,
  present,
  scopeOf,
  taskCommand,
  taskLabel,
  taskOf,
  tasksOf,
  tasksSoFar,
} from "./memory.ts";
import { filesOf } from "./plan-checks.ts";
import { failedGreen, failedTry, logRuns, markWeak, recordFailure, recordGreen } from "./record.ts";
import { Written } from "./results.ts";
import { type Found, watched } from "./watch.ts";

export interface Red extends Found, Freeze {
  /** The task's tests, as the runner knows them and as the plan names them. */
  ids: string[];
  names: string[];
  /** Those of the names that had to fail. */
  failed: string[];
  /** Those of them that the run did not name as failing. */
  unconfirmed?: string[];
}

const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|spec|testdata|fixtures)\//;

const phase = "IMPLEMENT";
const commands = (scene: DevScene): string[] => present(taskCommand(scene), scopeOf(scene).formatter);

export const implementSteps: Steps<Memory> = {
  task: watched({
    title: (scene) => `Setting up ${taskLabel(scene)}`,
    quiet: true,
    phase,
    commands: (scene) => present(...taskOf(scene).setup, ...commands(scene)),
    setUp: (scene) => taskOf(scene).setup,
    formats: true,
    observe: async (scene, bench, tree) => ({ runs: [], problems: [], ...(await freezeTests(scene, bench, tree)) }),
    accept(turn, facts) {
      logRuns(turn, `the set-up of ${taskLabel(turn)}`, facts);
      if (facts.problems.length > 0) {
        recordFailure(turn, facts);
        return "failed";
      }
      const { tests, remove_tests } = taskOf(turn);
      const changesTests = tests.length + remove_tests.length > 0;
      turn.remember("frozen", turn.result("task"));
      turn.remember("starts", turn.memory.starts + 1);
      turn.remember("tries", []);
      turn.remember("thawed", false);
      turn.remember("awaiting", changesTests ? "red" : "green");
      return changesTests ? "tests" : "code";
    },
    routes: { tests: "tests", code: "code", failed: "task.failed", stale: "brief.baseline" },
  }),
  "task.failed": {
    kind: "ask",
    gateId: "SETUP",
    template: "dev/setup-failed",
    data: failureData,
    options: ["retry", "replan", "abort"],
    blocked: "A set-up command failed.",
    accept(turn, choice) {
      if (choice === "replan") turn.note("A set-up command of the last plan failed", kept(turn, "failure"));
      return choice;
    },
    routes: { retry: "task", replan: "replan", abort: ABORT },
  },

  tests: worker<Memory, Written>({
    title: (scene) =>
      scene.memory.tries.length > 0
        ? `Not red as planned, ${taskLabel(scene)}: rewriting the tests`
        : `Writing the tests for ${taskLabel(scene)}: ${oneLine(taskOf(scene).title, 80)}`,
    phase,
    role: "cs-scientist-dev",
    template: "dev/tests",
    data: taskData,
    result: Written,
    ...editing,
    thread: ({ memory }) => `tests-${memory.starts}`,
    check: (scene) =>
      present(...taskOf(scene).tests.map(({ file }) => normalPath(file)))
        .filter((path) => !scene.world.exists(path))
        .map((path) => `${path} is missing. Write its tests there.`),
    accept(turn, { changed }) {
      claim(turn, changed);
      return "written";
    },
    routes: { written: "red" },
  }),
  red: watched({
    title: "Running the new tests, which must fail",
    quiet: true,
    phase,
    commands,
    formats: true,
    beforeCode: true,
    observe: seekRed,
    accept(turn, facts) {
      logRuns(turn, `the red of ${taskLabel(turn)}`, facts);
      if (facts.problems.length > 0) return failedTry(turn, facts);
      turn.remember("frozen", turn.result("red"));
      turn.append("reds", turn.result("red"));
      if (facts.runs.some(({ format }) => !format)) markWeak(turn);
      turn.remember("tries", []);
      turn.remember("awaiting", "green");
      turn.announce(`Red, ${taskLabel(turn)}: ${plural(facts.names.length, "test")} frozen.`);
      return "red";
    },
    routes: { red: "code", again: "tests", stuck: "stuck" },
  }),

  code: coding((scene) => `Writing the code for ${taskLabel(scene)}`, phase, "dev/code", taskData),
  green: watched({
    title: "Running the tests, which must pass",
    quiet: true,
    phase,
    commands,
    formats: true,
    async observe(scene, bench, tree): Promise<Green & Found> {
      const found = (await frozenBreaches(scene, bench, tree)).filter(({ path }) => !isScaffold(scene, path));
      const command = isScaffolding(scene) ? null : taskCommand(scene);
      if (found.length > 0 || !command) return { ...NOTHING_RUN, ...(await refusal(scene, bench, found)) };
      return seekGreen(bench, command, greenExpected(scene));
    },
    accept(turn, facts) {
      logRuns(turn, `the green of ${taskLabel(turn)}`, facts);
      if (facts.problems.length > 0) return failedGreen(turn, facts);
      const ref = turn.result("green");
      recordGreen(turn, facts);
      if (facts.runs.length > 0 && taskCommand(turn) === scopeOf(turn).verifier.test) turn.remember("before", ref);
      turn.announce(
        facts.runs.length > 0 ? `Green, ${taskLabel(turn)}.` : `Wrote ${taskLabel(turn)}, which has no tests.`,
      );
      turn.remember("task", turn.memory.task + 1);
      if (turn.memory.task < tasksOf(turn).length) return "next";
      turn.remember("awaiting", "verify");
      return "verify";
    },
    routes: { next: "task", verify: "verify", again: "iterate", stuck: "stuck" },
  }),
};

export function greenExpected(scene: DevScene): GreenExpectation {
  const { tests } = taskOf(scene);
  const lastRed = scene.memory.reds.at(-1);
  const whole = scopeOf(scene).verifier.test;
  return {
    ids: tests.length > 0 && lastRed ? jsonAt<Red>(scene, lastRed).ids : [],
    names: tests.map(({ name }) => name),
    before: suiteBefore(scene),
    removed: [...tasksSoFar(scene).flatMap(({ remove_tests }) => remove_tests), ...ledgerOf(scene).removedTests],
    narrower: taskCommand(scene) !== whole,
  };
}

export function isScaffold(scene: DevScene, path: string): boolean {
  return steersTests(path) && filesOf(taskOf(scene)).includes(path) && isScaffolding(scene);
}

async function seekRed(scene: DevScene, bench: Workbench, tree: Tree): Promise<Red> {
  const { tests } = taskOf(scene);
  const names = tests.map(({ name }) => name);
  const start = freezeOf(scene).tree;
  const fixtures = changesBetween(start, tree).flatMap(({ path }) => (TEST_FOLDER.test(path) ? path : []));
  const base = { ...(await freezeTests(scene, bench, tree, fixtures)), names, ids: [], failed: [], runs: [] };

  const weakened = (await runnerBreaches(scene, bench, tree)).filter(({ path }) => !setsUpRunner(scene, start, path));
  const command = taskCommand(scene);
  if (weakened.length > 0 || !command || names.length === 0) {
    return { ...base, ...(await refusal(scene, bench, weakened)) };
  }
  const ran = await run(bench, command);
  const passes = (name: string): boolean => ran.tests.some((test) => test.status === "passed" && matches(test, name));
  const alreadyPassing = tests
    .filter(({ name, already_passes }) => already_passes || (wasSeenRed(scene, name) && passes(name)))
    .map(({ name }) => name);
  const before = runIn(scene, "before", command);
  const { problems, ids, unconfirmed } = judgeRed(ran, { names, alreadyPassing, before });
  if (problems.length === 0 && !ran.format && before?.format) {
    problems.push(
      `Expected a test report as earlier, but \`${command}\` gave none, which is not red. Mend what stops it before the tests run, adding stubs that compile.`,
    );
  }
  return {
    ...base,
    runs: [ran],
    problems,
    ids,
    unconfirmed,
    failed: names.filter((name) => !alreadyPassing.includes(name)),
  };
}

/**
 * When a task is done again its code may be there, and a test that was seen red once need not fail twice.
 * The red of an earlier task's test with the same name does not count.
 */
function wasSeenRed(scene: DevScene, name: string): boolean {
  const reds = scene.memory.reds.filter((ref) => jsonAt<Red>(scene, ref).failed.includes(name));
  const namesakes = tasksSoFar(scene)
    .slice(0, -1)
    .filter(({ tests }) => tests.some((test) => test.name === name && !test.already_passes));
  return reds.length > namesakes.length;
}

/** The plan may give a project its runner's settings, where there were none or no test depends on them yet. */
function setsUpRunner(scene: DevScene, start: Tree, path: string): boolean {
  return filesOf(taskOf(scene)).includes(path) && (!(path in start) || nothingPassed(scene));
}

function nothingPassed(scene: DevScene): boolean {
  const before = runIn(scene, "before", scopeOf(scene).verifier.test);
  const ranNone = Boolean(before?.format) || before?.exitCode !== 0;
  return ranNone && !before?.tests.some(({ status }) => status === "passed");
}

/** A task that comes before the project's first test has nothing to run, and may set the runner up. */
function isScaffolding(scene: DevScene): boolean {
  return tasksOf(scene).findIndex(({ tests }) => tests.length > 0) > scene.memory.task && nothingPassed(scene);
}
