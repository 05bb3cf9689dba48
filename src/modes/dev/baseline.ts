import { jsonAt, kept } from "../../engine/memory.ts";
import { ABORT, observe, type Steps } from "../../engine/mode.ts";
import type { Tree } from "../../evidence/project/tree.ts";
import { missingRunner } from "../../evidence/tests/judge.ts";
import type { TestRun } from "../../evidence/tests/run.ts";
import { howToRaise } from "../../protocol/settings.ts";
import { type Green, runAll, runIn, type Seen, snapshot } from "./bench.ts";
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
import { logRuns, recordFailure, runLine } from "./record.ts";

export interface Baseline extends Seen {
  tree: Tree;
}

/** The baseline's steps, entered at `name`. `author` wrote the scope. */
export function baselineSteps(name: string, author: string, onward: string): Steps<Memory> {
  return {
    [name]: observe<Memory, Baseline>({
      commands: scopeCommands,
      async observe(scene, bench) {
        const runs = await runAll(bench, verifierCommands(scene));
        return { runs, problems: runs.flatMap((run) => unusable(scene, run)), tree: await snapshot(bench) };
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
        if (facts.problems.length > 0) {
          recordFailure(turn, facts);
          return "unusable";
        }
        for (const run of facts.runs) turn.announce(`Baseline: ${runLine(turn, run)}`);
        return "recorded";
      },
      routes: { recorded: onward, unusable: `${name}.failed` },
    }),
    [`${name}.failed`]: {
      kind: "ask",
      gateId: "BASELINE",
      template: "dev/baseline-failed",
      data: failureData,
      options: ["retry", "revise", "go", "abort"],
      blocked: "A verifier command cannot be run.",
      accept(turn, choice) {
        if (choice === "revise") turn.note("The verifier could not be run", kept(turn, "failure"));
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
