import { jsonAt, kept } from "../../engine/memory.ts";
import { ABORT, type Steps } from "../../engine/mode.ts";
import { isTestMaterial } from "../../evidence/freeze/test-files.ts";
import type { Tree } from "../../evidence/project/tree.ts";
import { missingRunner } from "../../evidence/tests/judge.ts";
import type { TestRun } from "../../evidence/tests/run.ts";
import { howToRaise } from "../../protocol/settings.ts";
import { type Green, runAll, runIn, type Seen } from "./bench.ts";
import { failureData } from "./iterate.ts";
import {
  type DevScene,
  type DevTurn,
  isBrief,
  keepJson,
  type Memory,
  present,
  scopeCommands,
  scopeOf,
  stored,
  tasksOf,
  verifierCommands,
} from "./memory.ts";
import { checksFor } from "./proofs.ts";
import { logRuns, recordFailure, runInWords } from "./record.ts";
import { watched } from "./watch.ts";

export interface Baseline extends Seen {
  tree: Tree;
}

/** A baseline goes to the person with this many failures, or with a few that are a tenth of its tests. */
const MANY_FAILURES = 25;
const FEW_FAILURES = 3;

/** The baseline's steps, entered at `name`. `author` wrote the scope. */
export function baselineSteps(name: string, author: string, onward: string): Steps<Memory> {
  return {
    [name]: watched({
      title: "Running the project's checks before any change",
      commands: scopeCommands,
      tree: "left",
      beforeCode: true,
      async observe(scene, bench) {
        const runs = await runAll(bench, verifierCommands(scene));
        return { runs, problems: runs.flatMap((run) => unusable(scene, run)) };
      },
      accept(turn, facts) {
        const ref = turn.result(name);
        logRuns(turn, "the baseline", facts);
        turn.remember("baseline", ref);
        // Once a task has begun, a new baseline holds the session's own failures, which it must not excuse.
        const begun = turn.memory.frozen !== null;
        if (!begun) turn.remember("origin", ref);
        const renewed = !begun || !runIn(turn, "before", scopeOf(turn).verifier.test);
        if (begun && renewed) keepOwed(turn);
        if (renewed) turn.remember("before", ref);
        const problems =
          facts.problems.length > 0 || !renewed
            ? facts.problems
            : facts.runs.flatMap((run) => unsound(turn, run, facts.tree));
        if (problems.length > 0) {
          recordFailure(turn, { runs: facts.runs.filter(({ exitCode }) => exitCode !== 0), problems });
          return "unusable";
        }
        for (const run of facts.runs) turn.announce(`Before any change, ${runInWords(turn, run)}`);
        return "recorded";
      },
      routes: { recorded: onward, unusable: `${name}.failed` },
    }),
    [`${name}.failed`]: {
      kind: "ask",
      gateId: "BASELINE",
      template: "dev/baseline-failed",
      data: (scene) => ({ ...failureData(scene), begun: scene.memory.frozen !== null }),
      options: ["retry", "revise", "go", "abort"],
      blocked: "The verifier does not give a sound start.",
      accept(turn, choice) {
        if (choice === "revise") turn.note("The verifier did not give a sound start", kept(turn, "failure"));
        return choice;
      },
      routes: { retry: name, revise: author, go: onward, abort: ABORT },
    },
  };
}

/** A command that first ran after the work began cannot show who caused a failure that it is excused for. */
export function doubtLateExcuses(turn: DevTurn, { runs, preexisting }: Green): void {
  const { runs: first } = jsonAt<Baseline>(turn, kept(turn, "origin"));
  const old = first.flatMap(({ tests }) => tests.filter(({ status }) => status === "failed").map(({ id }) => id));
  const late = runs.filter(({ command }) => !first.some((run) => run.command === command));
  const doubted =
    late.some(({ exitCode }) => exitCode !== 0) &&
    preexisting.some((failure) => !old.includes(failure) && !first.some(({ command }) => command === failure));
  if (!doubted && !("late" in turn.state.caveats)) return;
  const text = doubted ? "a failure is excused by a baseline taken after the work began" : null;
  turn.emit({ type: "caveat_changed", key: "late", text });
}

/** By name, since another command may give a test another id. A name that a failing test shares is left out. */
function keepOwed(turn: DevTurn): void {
  const tests = jsonAt<Seen>(turn, kept(turn, "before")).runs.flatMap((run) => run.tests);
  const names = (wanted: string): string[] => tests.filter(({ status }) => status === wanted).map(({ name }) => name);
  const failing = new Set(names("failed"));
  const earlier = turn.memory.owed ? stored(turn, "owed") : [];
  const owed = new Set([...earlier, ...names("passed").filter((name) => !failing.has(name))]);
  keepJson(turn, "owed", [...owed]);
}

function unusable(scene: DevScene, run: TestRun): string[] {
  if (run.timedOut)
    return [
      `${run.command} ran past its time limit and was stopped. If it needs longer, ${howToRaise("command_seconds")}.`,
    ];
  const willBeInstalled = isBrief(scene) && scene.memory.plan && tasksOf(scene).some(({ setup }) => setup.length > 0);
  return willBeInstalled ? [] : present(missingRunner(run));
}

/** Why a run that did go through would hide the change's faults, or keep it from ever being green. */
function unsound(scene: DevScene, run: TestRun, tree: Tree): string[] {
  const { command, exitCode, format, errors, partial } = run;
  if (exitCode === 0 || missingRunner(run)) return [];
  const { requirements, verifier } = scopeOf(scene);
  if (command !== verifier.test) {
    const definesDone = requirements.some(({ id }) => checksFor(scene, id).includes(command));
    return definesDone
      ? []
      : [`${command} fails already, and no requirement is about it. The work is not done until it passes.`];
  }
  if (verifier.checks.includes(command) && (format || partial?.counts))
    return [`${command} fails already, and the scope lists it as a check. The work is not done until it passes.`];
  if (run.unreached) return [run.unreached];
  if (!format && !partial?.counts) {
    const hasTests = Object.keys(tree).some(isTestMaterial);
    return hasTests
      ? [`${command} fails already and gives no report, so an old failure cannot be told from a new one.`]
      : [];
  }
  const count = (wanted: string): number => run.tests.filter(({ status }) => status === wanted).length;
  const passed = partial?.counts?.passed ?? count("passed");
  const failed = (partial?.failed.length ?? count("failed")) + errors.length;
  if (failed === 0) return passed > 0 ? [`${command} exits with ${exitCode} already, although no test fails.`] : [];
  const much =
    failed >= MANY_FAILURES ||
    (failed >= FEW_FAILURES && failed * 10 >= passed + failed) ||
    (passed === 0 && errors.length > 0);
  return much
    ? [
        `Much fails before any change: ${failed} tests or files, against ${passed} that pass. They would show no fault of the change.`,
      ]
    : [];
}
