import { gateSteps } from "../../engine/gate.ts";
import { jsonAt, kept } from "../../engine/memory.ts";
import { ABORT, observe, type Steps, type Workbench, worker } from "../../engine/mode.ts";
import { changesBetween } from "../../evidence/project/tree.ts";
import { errorSignature } from "../../evidence/tests/judge.ts";
import { fenced, oneLine } from "../../protocol/text.ts";
import { type Baseline, doubtLateExcuses } from "./baseline.ts";
import {
  breachProblems,
  diffOf,
  type Freeze,
  formatted,
  freezeOf,
  freezeTests,
  frozenBreaches,
  type Green,
  NOTHING_RUN,
  run,
  runIn,
  runnerBreaches,
  seekGreen,
  suiteBefore,
} from "./bench.ts";
import { scopeText } from "./documents.ts";
import { changeData, projectAccess } from "./iterate.ts";
import { type DevScene, type Memory, scopeCommands, scopeOf, tasksOf } from "./memory.ts";
import { domain } from "./planning.ts";
import { failedTry, logRuns, recordGreen } from "./record.ts";
import { Written } from "./results.ts";

export interface Verified extends Green, Freeze {
  changed: string[];
  diff: string;
}

const MOST_DIFF_CHARACTERS = 300_000;
const LOCK_FILE = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.lock)$/;

export const verifySteps: Steps<Memory> = {
  verify: observe<Memory, Verified>({
    phase: "VERIFY",
    commands: scopeCommands,
    async observe(scene, bench) {
      const tree = await formatted(scene, bench);
      const earlier = freezeOf(scene);
      const found = scene.memory.thawed
        ? await runnerBreaches(scene, bench, tree)
        : await frozenBreaches(scene, bench, tree);
      const origin = jsonAt<Baseline>(scene, kept(scene, "origin")).tree;
      return {
        ...(found.length > 0
          ? { ...NOTHING_RUN, problems: await breachProblems(scene, bench, found) }
          : await runVerifier(scene, bench)),
        ...(await freezeTests(scene, bench, tree, earlier.testFiles)),
        changed: changesBetween(origin, tree).map(({ path }) => path),
        diff: await diffOf(bench, origin, tree, (path) => !LOCK_FILE.test(path)),
      };
    },
    accept(turn, facts) {
      const ref = turn.result("verify");
      logRuns(turn, "VERIFY", facts);
      // Commands only run when nothing frozen was touched.
      if (facts.runs.length > 0 || facts.problems.length === 0) {
        turn.remember("frozen", ref);
        turn.remember("thawed", false);
      }
      turn.remember("verified", facts.problems.length > 0 ? null : ref);
      if (facts.problems.length > 0) return failedTry(turn, facts);
      recordGreen(turn, facts, ref);
      doubtLateExcuses(turn, facts);
      turn.remember("diff", turn.keep("changes.diff", facts.diff));
      const cut = facts.diff.length > MOST_DIFF_CHARACTERS;
      if (cut || "diff" in turn.state.caveats) {
        turn.emit({ type: "caveat_changed", key: "diff", text: cut ? "diff reviewed in part" : null });
      }
      return "passed";
    },
    routes: { passed: "review", again: "iterate", stuck: "stuck" },
  }),
  ...gateSteps<Memory>("review", {
    id: "CRITIQUE_LIBRE",
    phase: "VERIFY",
    criteria: () => [
      "The code meets the requirements in general, within the constraints. Nothing in it only fits the tests: no special-cased test input, no detecting or tampering with the runner.",
      "The new tests prove something: each would fail on a wrong result. No earlier test or fixture was weakened without cause in the scope.",
      "No input within the scope makes the change give a wrong result. A failure here names that input.",
    ],
    artifacts: (scene) => [kept(scene, "diff")],
    show(scene) {
      const diff = scene.read(kept(scene, "diff"));
      return scene.world.render("dev/change", {
        scope: scopeText(scene),
        removed: tasksOf(scene).flatMap(({ remove_tests }) => remove_tests),
        diff: fenced(diff.slice(0, MOST_DIFF_CHARACTERS)),
        cut: diff.length > MOST_DIFF_CHARACTERS,
      });
    },
    domain,
    author: "revise",
    onward: "reviewed",
  }),
  revise: worker<Memory, unknown>({
    phase: "ITERATE",
    role: "cs-scientist-dev",
    template: "dev/revise",
    data: (scene) => ({ ...changeData(scene), diff: scene.pathOf(kept(scene, "diff")) }),
    result: Written,
    access: projectAccess,
    accept(turn) {
      turn.remember("thawed", true);
      return "revised";
    },
    routes: { revised: "verify" },
  }),
  reviewed: {
    kind: "decide",
    decide: (turn) => (scopeOf(turn).verifier.by_person.length > 0 ? "person" : "document"),
    routes: { person: "inspect", document: "document" },
  },
  inspect: {
    kind: "ask",
    gateId: "VERIFY",
    template: "dev/inspect",
    data: (scene) => ({ criteria: scopeOf(scene).verifier.by_person.map((text) => oneLine(text)) }),
    options: ["pass", "fail", "abort"],
    accept: (_turn, choice) => choice,
    routes: { pass: "document", fail: "inspect.guidance", abort: ABORT },
  },
  "inspect.guidance": {
    kind: "ask",
    gateId: "VERIFY",
    template: "engine/guidance",
    data: () => ({}),
    accept(turn, guidance) {
      turn.note("What the user found when they checked", guidance);
      return "revise";
    },
    routes: { revise: "revise" },
  },
};

async function runVerifier(scene: DevScene, bench: Workbench): Promise<Green> {
  const { test, checks } = scopeOf(scene).verifier;
  const tasks = tasksOf(scene);
  const names = tasks.flatMap(({ tests }, at) =>
    tests
      .map(({ name }) => name)
      .filter((name) => !tasks.slice(at + 1).some((later) => later.remove_tests.includes(name))),
  );
  const removed = tasks.flatMap(({ remove_tests }) => remove_tests);
  let seen = test
    ? await seekGreen(bench, test, { ids: [], names, before: suiteBefore(scene), removed, narrower: false })
    : NOTHING_RUN;
  for (const command of checks.filter((each) => each !== test)) {
    const next = await runCheck(scene, bench, command);
    seen = {
      runs: [...seen.runs, ...next.runs],
      problems: [...seen.problems, ...next.problems],
      flakes: [...seen.flakes, ...next.flakes],
      preexisting: [...seen.preexisting, ...next.preexisting],
      weak: seen.weak,
    };
  }
  return seen;
}

/** A command that is judged by its exit code. Its failure is excused only beside tests, and only if it is the baseline's. */
async function runCheck(scene: DevScene, bench: Workbench, command: string): Promise<Green> {
  const first = await run(bench, command);
  if (first.exitCode === 0) return { ...NOTHING_RUN, runs: [first] };
  const before = runIn(scene, "origin", command) ?? runIn(scene, "baseline", command);
  const known = before && before.exitCode === first.exitCode && errorSignature(before) === errorSignature(first);
  if (known && scopeOf(scene).verifier.test) return { ...NOTHING_RUN, runs: [first], preexisting: [command] };
  const second = first.timedOut ? null : await run(bench, command);
  const runs = second ? [first, second] : [first];
  if (second?.exitCode === 0) return { ...NOTHING_RUN, runs, flakes: [command] };
  return { ...NOTHING_RUN, runs, problems: [`${command} ${first.timedOut ? "ran out of time" : "failed"}.`] };
}
