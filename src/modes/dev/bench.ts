// What the observing steps share: snapshots, runs and the freeze.
import { basename, join } from "node:path";
import { jsonAt, kept } from "../../engine/memory.ts";
import type { Workbench } from "../../engine/mode.ts";
import {
  type Breach,
  breaches,
  type Frozen,
  freeze,
  type RunnerUse,
  weakenedRunner,
} from "../../evidence/freeze/index.ts";
import { isTestMaterial } from "../../evidence/freeze/test-files.ts";
import { shareBlobs } from "../../evidence/project/blobs.ts";
import { normalPath } from "../../evidence/project/paths.ts";
import { linkTarget } from "../../evidence/project/stamps.ts";
import { changesBetween, diffText, hashAt, readBlob, snapshotTree, type Tree } from "../../evidence/project/tree.ts";
import { keepEarlier } from "../../evidence/project/versions.ts";
import { type GreenExpectation, judgeGreen } from "../../evidence/tests/judge.ts";
import { runTests, type TestRun } from "../../evidence/tests/run.ts";
import { ledgerOf, plannedFiles } from "./ledger.ts";
import { type DevScene, present, scopeOf, stored, tasksSoFar, verifierCommands } from "./memory.ts";

/** The facts of every observing step start with these. */
export interface Seen {
  runs: TestRun[];
  problems: string[];
}

export interface Freeze {
  tree: Tree;
  frozen: Frozen;
  testFiles: string[];
}

export interface Green extends Seen {
  /** Failed, then passed with nothing changed. */
  flakes: string[];
  preexisting: string[];
  weak: boolean;
}

const TEST_NAME = /[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+\.py$/;

export const NOTHING_RUN: Green = { runs: [], problems: [], flakes: [], preexisting: [], weak: false };

/** Outside the project: it holds the user's uncommitted and untracked files. */
export function blobDir(bench: Workbench): string {
  return join(bench.stateDir, "copies");
}

/** Where this action keeps copies for the person to open. */
export function keptDir(bench: Workbench): string {
  return join(bench.stateDir, "kept", basename(bench.dir));
}

export function snapshot(scene: DevScene, bench: Workbench, earlier?: Tree): Promise<Tree> {
  const include = [...plannedFiles(scene), ...ledgerOf(scene).claimed];
  return snapshotTree(bench.root, blobDir(bench), { include, earlier, shared: join(bench.sessionDir, "blobs") });
}

/** Lets the session's folder hold the versions of the files that the work has changed, unless a secret is in them. */
export function shareVersions(scene: DevScene, bench: Workbench, before: Tree, after: Tree): Promise<void> {
  const own = [...plannedFiles(scene), ...ledgerOf(scene).claimed];
  const changed = changesBetween(before, after).filter(({ path }) => own.includes(path));
  return shareBlobs(
    blobDir(bench),
    changed.flatMap(({ path }) => [hashAt(before, path), hashAt(after, path)]),
    (bytes) => holdsNoSecret(scene, bytes),
  );
}

function holdsNoSecret({ world }: DevScene, bytes: Buffer): boolean {
  return world.mask !== undefined && bytes.equals(world.mask(bytes, true));
}

export function run(bench: Workbench, command: string): Promise<TestRun> {
  return runTests((line, options) => bench.run(line, options), command, bench);
}

export async function runAll(bench: Workbench, commands: string[]): Promise<TestRun[]> {
  const runs: TestRun[] = [];
  for (const command of commands) runs.push(await run(bench, command));
  return runs;
}

/** Freezes the plan's tests so far, the project's other tests, and `more`. */
export async function freezeTests(scene: DevScene, bench: Workbench, tree: Tree, more: string[] = []): Promise<Freeze> {
  const planned = tasksSoFar(scene).flatMap(({ tests }) => tests.map(({ file }) => normalPath(file)));
  const toWrite = tasksSoFar(scene).flatMap(({ files }) => files.map(normalPath));
  // A name such as api-spec.yaml is only a hint, which the plan overrules.
  const testFiles = Object.keys(tree).filter(
    (path) => planned.includes(path) || more.includes(path) || (TEST_NAME.test(path) && !toWrite.includes(path)),
  );
  const codeFiles = toWrite.filter((path) => !testFiles.includes(path));
  testFiles.push(...linkedFiles(bench, tree, testFiles, codeFiles));
  const commands = judgingCommands(scene);
  return { tree, testFiles, frozen: await freeze({ tree, blobDir: blobDir(bench), testFiles, codeFiles, commands }) };
}

/** What the links among the tests lead to. A link to a folder with the task's code in it is how the tests reach that code. */
function linkedFiles(bench: Workbench, tree: Tree, testFiles: string[], codeFiles: string[]): string[] {
  const paths = Object.keys(tree);
  const isUnder = (target: string) => (path: string) => `${path}/`.startsWith(`${target}/`);
  return paths
    .filter((path) => isTestMaterial(path) || testFiles.includes(path))
    .flatMap((path) => linkTarget(bench.root, path) ?? [])
    .filter((target) => !codeFiles.some(isUnder(target)))
    .flatMap((target) => paths.filter(isUnder(target)));
}

export function freezeOf(scene: DevScene): Freeze {
  return jsonAt(scene, kept(scene, "frozen"));
}

export async function frozenBreaches(scene: DevScene, bench: Workbench, tree: Tree): Promise<Breach[]> {
  const { outputs } = ledgerOf(scene);
  const found = await breaches(freezeOf(scene).frozen, { tree, blobDir: blobDir(bench) });
  return found.filter(({ path }) => !outputs.includes(path));
}

/** Runner settings that have changed since the last freeze, for the steps in which tests may be edited. */
export function runnerBreaches(scene: DevScene, bench: Workbench, tree: Tree): Promise<Breach[]> {
  return weakenedRunner(freezeOf(scene).tree, tree, blobDir(bench), runnerUse(scene));
}

export function runnerUse(scene: DevScene): RunnerUse {
  const launchers = Object.keys(freezeOf(scene).frozen.runner);
  return { commands: judgingCommands(scene), planned: plannedFiles(scene), launchers };
}

export function judgingCommands(scene: DevScene): string[] {
  return present(...verifierCommands(scene), ...tasksSoFar(scene).map(({ command }) => command));
}

/** A step's facts when frozen files have changed. Each problem says where the earlier content is. */
export async function refusal(
  scene: DevScene,
  bench: Workbench,
  found: Breach[],
): Promise<Seen & { breached: string[] }> {
  const problems = await Promise.all(
    found.map(async ({ path, problem, copy }, at) => {
      const text = problem.includes(path) ? problem : `${path}: ${problem}`;
      const content = copy ? await readBlob(blobDir(bench), copy) : null;
      if (!copy || content === null) return text;
      // The session's folder, which every worker can read, would get a copy with its secrets masked.
      const place = holdsNoSecret(scene, Buffer.from(content))
        ? scene.pathOf(bench.keep(`frozen-${at + 1}-${basename(path)}.txt`, content))
        : await keepEarlier(blobDir(bench), path, copy, join(keptDir(bench), "frozen"));
      return `${text} Its earlier content is in ${place}.`;
    }),
  );
  return { runs: [], problems, breached: found.map(({ path }) => path) };
}

export async function diffOf(
  bench: Workbench,
  before: Tree,
  after: Tree,
  shown: (path: string) => boolean,
): Promise<string> {
  const only = (tree: Tree): Tree => Object.fromEntries(Object.entries(tree).filter(([path]) => shown(path)));
  return diffText(blobDir(bench), only(before), only(after));
}

/** Runs the tests for green. A test that passed before and fails now gets one more run. */
export async function seekGreen(bench: Workbench, command: string, expected: GreenExpectation): Promise<Green> {
  const first = await run(bench, command);
  const judged = judgeGreen(first, expected);
  if (judged.newFailures.length === 0) return { ...judged, runs: [first], flakes: [] };
  const second = await run(bench, command);
  const again = judgeGreen(second, expected);
  return { ...again, runs: [first, second], flakes: again.problems.length === 0 ? judged.newFailures : [] };
}

/** The last run of a command among stored facts. */
export function runIn(
  scene: DevScene,
  key: "origin" | "baseline" | "before" | "verified",
  command?: string | null,
): TestRun | null {
  return jsonAt<Seen>(scene, kept(scene, key)).runs.findLast((each) => each.command === command) ?? null;
}

/** The suite before the task. What passed under an earlier test command is still owed, whatever a later baseline saw. */
export function suiteBefore(scene: DevScene): TestRun | null {
  const before = runIn(scene, "before", scopeOf(scene).verifier.test);
  if (!before || !scene.memory.owed) return before;
  const owed = new Set(stored(scene, "owed"));
  return {
    ...before,
    tests: before.tests.map((test) =>
      test.status === "failed" && owed.has(test.name) ? { ...test, status: "passed" } : test,
    ),
  };
}
