import { ABORT, observe, type Steps } from "../../engine/mode.ts";
import type { Tree } from "../../evidence/project/tree.ts";
import { missingRunner } from "../../evidence/tests/judge.ts";
import type { TestRun } from "../../evidence/tests/run.ts";
import { runAll, runIn, type Seen, snapshot } from "./bench.ts";
import { failureData } from "./iterate.ts";
import {
  type DevScene,
  isBrief,
  kept,
  type Memory,
  present,
  scopeCommands,
  scopeOf,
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
        if (!begun || !runIn(turn, "before", scopeOf(turn).verifier.test)) turn.remember("before", ref);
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

function unusable(scene: DevScene, run: TestRun): string[] {
  if (run.timedOut) return [`${run.command} did not end within limits.command_seconds, and was stopped.`];
  const willBeInstalled = isBrief(scene) && scene.memory.plan && tasksOf(scene).some(({ setup }) => setup.length > 0);
  return willBeInstalled ? [] : present(missingRunner(run));
}
