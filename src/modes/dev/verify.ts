import { gateSteps } from "../../engine/gate.ts";
import { setCaveat } from "../../engine/lifecycle.ts";
import { jsonAt, kept } from "../../engine/memory.ts";
import { ABORT, type Steps, type Workbench, worker } from "../../engine/mode.ts";
import { userSaid } from "../../engine/user-words.ts";
import { isTestMaterial } from "../../evidence/freeze/test-files.ts";
import { changesBetween, type Tree } from "../../evidence/project/tree.ts";
import { hashOf } from "../../protocol/hash.ts";
import { firstFew, oneLine } from "../../protocol/text.ts";
import { doubtLateExcuses } from "./baseline.ts";
import {
  type Freeze,
  freezeOf,
  freezeTests,
  frozenBreaches,
  type Green,
  NOTHING_RUN,
  refusal,
  runAll,
  runnerBreaches,
  seekGreen,
  suiteBefore,
} from "./bench.ts";
import { type Changed, changeText, describeChange, MOST_DIFF_CHARACTERS, reviewCriteria } from "./change.ts";
import { changeData, claim, editing } from "./iterate.ts";
import { type Ledger, ledgerOf } from "./ledger.ts";
import { type DevScene, type Memory, present, scopeCommands, scopeOf, tasksOf } from "./memory.ts";
import { domain } from "./planning.ts";
import { failedGreen, logRuns, recordGreen } from "./record.ts";
import { Written } from "./results.ts";
import { recordShortfalls } from "./shortfalls.ts";
import { type Found, type Look, watched } from "./watch.ts";

export interface Verified extends Green, Freeze, Changed, Look {
  ledger?: Ledger;
}

export const verifySteps: Steps<Memory> = {
  verify: watched({
    title: "Running all the tests and checks",
    phase: "VERIFY",
    commands: scopeCommands,
    formats: true,
    tree: "settled",
    async observe(scene, bench, tree): Promise<Green & Found> {
      const found = await (scene.memory.thawed ? runnerBreaches : frozenBreaches)(scene, bench, tree);
      return found.length > 0
        ? { ...NOTHING_RUN, ...(await refusal(scene, bench, found)) }
        : runVerifier(scene, bench, tree);
    },
    complete: async (scene, bench, tree, ledger) => ({
      ...(await freezeTests(scene, bench, tree, freezeOf(scene).testFiles)),
      ...(await describeChange(scene, bench, tree, ledger)),
    }),
    accept(turn, facts) {
      const ref = turn.result("verify");
      logRuns(turn, "VERIFY", facts);
      // Commands only run when nothing frozen was touched.
      if (facts.runs.length > 0 || facts.problems.length === 0) {
        turn.remember("frozen", ref);
        turn.remember("thawed", false);
      }
      turn.remember("verified", facts.problems.length > 0 ? null : ref);
      if (facts.problems.length > 0) return failedGreen(turn, facts);
      recordGreen(turn, facts);
      doubtLateExcuses(turn, facts);
      recordShortfalls(turn);
      turn.remember("diff", turn.keep("changes.diff", facts.diff));
      setCaveat(turn, "diff", facts.diff.length > MOST_DIFF_CHARACTERS ? "diff reviewed in part" : null);
      const shown = hashOf(changeText(turn));
      if (turn.memory.reviewed === shown && turn.memory.summary) return "reviewed";
      turn.remember("reviewed", shown);
      turn.remember("summary", null);
      return "passed";
    },
    routes: { passed: "review", reviewed: "end", again: "iterate", stuck: "stuck" },
  }),
  ...gateSteps<Memory>("review", {
    subject: "the change",
    id: "CRITIQUE_LIBRE",
    phase: "VERIFY",
    criteria: reviewCriteria,
    artifacts: (scene) => [kept(scene, "diff")],
    show: changeText,
    domain,
    author: "revise",
    onward: "reviewed",
  }),
  // The last look. What has changed since the verifier ran is verified again, and reviewed again if the change is another.
  current: watched({
    title: "Checking that nothing has changed since",
    quiet: true,
    observe: async () => ({ runs: [], problems: [] }),
    accept(turn, { tree, touched = [] }) {
      const verified = jsonAt<Verified>(turn, kept(turn, "verified"));
      // Version 0.1.0 excused a check that had failed at the baseline.
      if (!verified.ledger && verified.runs.some(({ exitCode }) => exitCode !== 0)) return "changed";
      const { outputs, loaded } = ledgerOf(turn);
      const changed = present(
        ...changesBetween(verified.tree, tree).flatMap(({ path }) => (outputs.includes(path) ? [] : path)),
        ...loaded.filter((path) => !verified.ledger?.loaded.includes(path)),
        ...touched,
      );
      if (changed.length === 0) return "same";
      turn.announce(`Changed since the verifier ran, so it runs again: ${oneLine(firstFew(changed, 5))}`);
      return "changed";
    },
    routes: { same: "end", changed: "verify" },
  }),
  revise: worker<Memory, Written>({
    title: "Fixing what the review found",
    phase: "ITERATE",
    role: "cs-scientist-dev",
    template: "dev/revise",
    data: (scene) => ({ ...changeData(scene), diff: scene.pathOf(kept(scene, "diff")) }),
    result: Written,
    ...editing,
    accept(turn, { changed }) {
      claim(turn, changed);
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
      userSaid(turn, "What the user found when they checked", guidance);
      return "revise";
    },
    routes: { revise: "revise" },
  },
};

async function runVerifier(scene: DevScene, bench: Workbench, tree: Tree): Promise<Green> {
  const { test, checks } = scopeOf(scene).verifier;
  const tasks = tasksOf(scene);
  const names = tasks.flatMap(({ tests }, at) =>
    tests
      .map(({ name }) => name)
      .filter((name) => !tasks.slice(at + 1).some((later) => later.remove_tests.includes(name))),
  );
  const removed = [...tasks.flatMap(({ remove_tests }) => remove_tests), ...ledgerOf(scene).removedTests];
  const tested = test
    ? await seekGreen(bench, test, { ids: [], names, before: suiteBefore(scene), removed, narrower: false })
    : NOTHING_RUN;
  // A check is never excused, and gets no second try: it may be what defines done.
  const checked = await runAll(
    bench,
    checks.filter((each) => each !== test),
  );
  // So is the test command, if the scope lists it as one or the project has no test that it could be running.
  const last = tested.runs.at(-1);
  const isCheck =
    last &&
    tested.problems.length === 0 &&
    (checks.includes(last.command) || (!last.format && !Object.keys(tree).some(isTestMaterial)));
  const failed = [...(isCheck ? [last] : []), ...checked].flatMap(({ command, exitCode, timedOut }) =>
    exitCode === 0 ? [] : `${command} ${timedOut ? "ran out of time" : "failed"}, and it must exit with 0.`,
  );
  return { ...tested, runs: [...tested.runs, ...checked], problems: [...tested.problems, ...failed] };
}
