// Every observing step looks at the project in the same way: on which branch it is, what has changed, and whose that is.
import { jsonAt } from "../../engine/memory.ts";
import { type ObserveStep, observe, type Titled, type Workbench } from "../../engine/mode.ts";
import { branchOf } from "../../evidence/project/git.ts";
import { isExecutable, stampFiles, stampProject } from "../../evidence/project/stamps.ts";
import { type Change, changesBetween, hashAt, type Tree, withChanges } from "../../evidence/project/tree.ts";
import { run, type Seen, shareVersions, snapshot } from "./bench.ts";
import { type Ledger, latest, ledgerOf, updateLedger } from "./ledger.ts";
import { type DevScene, type DevTurn, type Memory, present, scopeOf } from "./memory.ts";
import { attribute, type Doubt, isGenerated, outputsAmong } from "./ownership.ts";
import { keepStamps, revealedFiles, stampsNamed, unlistedChanges } from "./unlisted.ts";

/** What a step found, and the frozen files among it that have changed. */
export interface Found extends Seen {
  breached?: string[];
}

export interface Look {
  tree: Tree;
  /** The name of this look's stamps in the user's state. */
  stamps?: string;
  /** The files that changed while the last run went on, outputs apart. */
  moved?: string[];
  /** Those of the changes that are the commands' own doing. */
  generated?: Change[];
  /** Some of the files that were written to since the last look, whether a snapshot shows it or not. */
  touched?: string[];
}

/** A look that ends in a question holds nothing of the step's own. */
export interface Interrupted extends Seen, Look {
  branch?: string;
  doubts?: Doubt[];
}

type Facts = Interrupted & { ledger?: Ledger; notices?: string[]; stale?: boolean };

interface WatchedStep<Own extends Found, More> extends Titled<Memory> {
  phase?: string;
  commands?(scene: DevScene): string[];
  /** Commands to run first. One that fails is a problem of the step. */
  setUp?(scene: DevScene): string[];
  /** Runs the formatter first, so that layout is never taken for an edit. */
  formats?: boolean;
  /** Its facts are about the tree that its commands leave. With `settled`, they run again if they change a source. */
  tree?: "left" | "settled";
  /** What its commands write is an output even where it is frozen: no code of the task can have made them write it. */
  beforeCode?: boolean;
  observe(scene: DevScene, bench: Workbench, tree: Tree): Promise<Own>;
  /** Adds what may be stored only once each change is known to be the session's. */
  complete?(scene: DevScene, bench: Workbench, tree: Tree, ledger: Ledger): Promise<More>;
  accept(turn: DevTurn, facts: Own & More & Look): string;
  routes: Record<string, string>;
}

export function watched<Own extends Found, More = unknown>(step: WatchedStep<Own, More>): ObserveStep<Memory> {
  return observe<Memory, Facts>({
    title: step.title,
    quiet: step.quiet,
    phase: step.phase,
    commands: step.commands,
    observe: (scene, bench) => look(step, scene, bench),
    accept(turn, facts, action) {
      if (facts.ledger) updateLedger(turn, facts.ledger);
      for (const notice of facts.notices ?? []) turn.announce(notice);
      if (facts.stale) return "stale";
      if (facts.branch || facts.doubts) {
        turn.remember("interrupted", action.step);
        return facts.branch ? "branch" : "whose";
      }
      turn.remember("look", turn.result(action.step));
      updateLedger(turn, { justClaimed: null });
      return step.accept(turn, facts as Own & More & Look);
    },
    routes: { ...step.routes, branch: "branch", whose: "whose" },
  });
}

/** A session that has had no look yet has the tree of its last freeze or baseline. */
export function lastLook(scene: DevScene): Look | null {
  const ref = scene.memory.look ?? scene.memory.frozen ?? scene.memory.origin;
  return ref && jsonAt<Look>(scene, ref);
}

async function look<Own extends Found, More>(
  step: WatchedStep<Own, More>,
  scene: DevScene,
  bench: Workbench,
): Promise<Facts> {
  const last = lastLook(scene);
  const known = ledgerOf(scene);
  const branch = await branchOf(bench.root);
  if (branch && known.branches.length > 0 && branch !== known.branches.at(-1))
    return { runs: [], problems: ["The branch has changed."], tree: last?.tree ?? {}, branch };

  const stampsFound = stampProject(bench.root);
  const found = await snapshot(scene, bench, scene.memory.frozen ? last?.tree : undefined);
  if (last && step.routes.stale && isStale(scene, last.tree, found))
    return { runs: [], problems: ["The baseline is out of date."], tree: found, stale: true };
  const setUp = await runSetUp(bench, step.setUp?.(scene) ?? []);
  const formatter = step.formats && scopeOf(scene).formatter;
  // A formatter may fail on unfinished code.
  if (formatter) await bench.run(formatter);
  const prepared = formatter || setUp.runs.length > 0 ? await snapshot(scene, bench, found) : found;

  let ran = await observeOnce(step, scene, bench, prepared, known.outputs);
  const generated = ran.moved.filter(({ path }) => isGenerated(known, path));
  if (step.tree === "settled" && ran.moved.length > 0)
    ran = await observeOnce(step, scene, bench, ran.tree, ran.outputs);
  const { own, tree, outputs } = ran;
  const moved = ran.moved.map(({ path }) => path);
  const written = [...ran.written, ...generated.map(({ path }) => path)];
  const stampsLeft = stampProject(bench.root);
  const lastGenerated = last?.generated?.filter(({ path }) => !own.breached?.includes(path)) ?? [];
  const stampsLast = stampsNamed(scene, bench, last?.stamps);
  const revealed = revealedFiles(known, last?.tree ?? found, found, stampsLast, stampsFound);
  const trees = {
    last: last ? withChanges(last.tree, [...lastGenerated, ...revealed]) : found,
    found,
    prepared,
    left: tree,
  };
  const { doubts, notices, ...rest } = await attribute(
    scene,
    bench,
    { ...known, outputs, base: latest(known.base, revealed) },
    trees,
    written,
    own.breached ?? [],
  );
  const { touched, ...unlisted } = await unlistedChanges(scene, bench, rest.ledger, trees, {
    last: stampsLast,
    found: stampsFound,
    left: stampsLeft,
  });
  const ledger: Ledger = {
    ...rest.ledger,
    branches: known.branches.length === 0 && branch ? [branch] : known.branches,
    ...unlisted,
    written: present(...known.written, ...written.filter((path) => !outputs.includes(path))),
  };
  const seen = {
    tree,
    stamps: keepStamps(bench, stampsLeft, last?.stamps),
    moved,
    generated: step.tree ? [] : generated,
    touched,
    ledger,
    notices,
  };
  for (const doubt of doubts) doubt.wasExecutable = isExecutable(hashAt(stampsLast ?? {}, doubt.path) ?? "");
  if (doubts.length > 0)
    return { runs: [], problems: ["Files changed, and it is unclear who changed them."], ...seen, doubts };
  await shareVersions(scene, bench, trees.last, tree);
  const more = await step.complete?.(scene, bench, tree, ledger);
  return {
    ...own,
    ...more,
    runs: [...setUp.runs, ...own.runs],
    problems: [...setUp.problems, ...own.problems],
    ...seen,
  };
}

async function observeOnce<Own extends Found>(
  step: WatchedStep<Own, unknown>,
  scene: DevScene,
  bench: Workbench,
  before: Tree,
  known: string[],
): Promise<{ own: Own; tree: Tree; written: string[]; outputs: string[]; moved: Change[] }> {
  const stamps = stampFiles(bench.root, Object.keys(before));
  const own = await step.observe(scene, bench, before);
  const after = own.runs.length > 0 ? await snapshot(scene, bench, before) : before;
  const written = changesBetween(stamps, stampFiles(bench.root, Object.keys(after))).map(({ path }) => path);
  const outputs = [...new Set([...known, ...(await outputsAmong(scene, bench, written, step.beforeCode))])];
  const moved = changesBetween(before, after).filter(({ path }) => !outputs.includes(path));
  return { own, tree: step.tree ? after : before, written, outputs, moved };
}

/** The user may edit while they read the plan. The baseline is taken anew once, just before the work. */
function isStale(scene: DevScene, last: Tree, found: Tree): boolean {
  const { frozen, baseline } = scene.memory;
  return !frozen && baseline?.path === scene.state.results.baseline?.path && changesBetween(last, found).length > 0;
}

async function runSetUp(bench: Workbench, commands: string[]): Promise<Seen> {
  const runs: Seen["runs"] = [];
  for (const command of commands) {
    const ran = await run(bench, command);
    runs.push(ran);
    if (ran.exitCode !== 0) return { runs, problems: [`${command} ${ran.timedOut ? "ran out of time" : "failed"}.`] };
  }
  return { runs, problems: [] };
}
