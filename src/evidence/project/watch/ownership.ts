// Decides whose the changes since the last look are, and which of them only the person can tell.

import { resolve, sep } from "node:path";
import type { Workbench } from "../../../mode/context.ts";
import { titleOf } from "../../tests/names.ts";
import { readBlobs } from "../blobs.ts";
import { blobDir, keepEarlier, keepPresent } from "../copies.ts";
import { changesBetween, type Edit, hashAt, withTexts } from "../diff.ts";
import { isInTestFolder, isLockfile, isSourceCode, mayBeGenerated } from "../file-kinds.ts";
import { committedFiles, committedWithin } from "../git.ts";
import { addedLines, type Loss, lossOf } from "../lost-lines.ts";
import type { Tree } from "../snapshot.ts";
import { baseTree, type Ledger, latest, type Work, withUserEdits } from "./ledger.ts";
import { mentions } from "./mentions.ts";

/** A change that may be the user's. */
export interface UnclearEdit extends Edit {
  why: "frozen" | "lost" | "unexpected";
  /** Copies outside the project, where there is content to keep. */
  before: string | null;
  after: string | null;
  /** The tests that it takes away. */
  removedTests: string[];
  wasExecutable?: boolean;
}

/** The project at the last look, as this one found it, after its set-up and formatter, and as the step leaves it. */
export type Trees = Record<"last" | "found" | "prepared" | "left", Tree>;

/** `written` are the files that the step's last run wrote, and `breached` the frozen ones that have changed. */
export async function attribute(
  bench: Workbench,
  work: Work,
  trees: Trees,
  written: string[],
  breached: string[],
): Promise<{ ledger: Ledger; doubts: UnclearEdit[]; notices: string[] }> {
  const known = work.ledger;
  const edits = latest(changesBetween(trees.last, trees.found), changesBetween(trees.prepared, trees.left))
    .filter(({ path }) => !known.outputs.includes(path))
    .map(({ path }): Edit => ({ path, from: hashAt(trees.last, path) ?? null, hash: hashAt(trees.left, path) ?? null }))
    .filter(({ from, hash }) => from !== hash);
  if (edits.length === 0) return { ledger: known, doubts: [], notices: [] };

  const { justClaimed, userEdits } = known;
  // A planned folder explains nothing by itself: the user may be at work on another file in it.
  const isClaimed = covers(bench.root, known.claimed);
  const isWorkers = (path: string): boolean => justClaimed !== null && (work.planned.includes(path) || isClaimed(path));
  const isJustClaimed = covers(bench.root, justClaimed ?? []);
  const isExplained = ({ path }: Edit): boolean =>
    isWorkers(path) || written.includes(path) || (justClaimed !== null && isKeptByTools(path));
  const lossIn = await losses(bench, work, edits, trees.left);
  // The user need not say twice that they are at work on a file, unless the tests depend on it or a worker may have
  // done harm there.
  const again = edits.filter(
    (edit) =>
      !isExplained(edit) &&
      !breached.includes(edit.path) &&
      (justClaimed === null || (lossIn(edit) === "none" && !isSourceCode(edit.path))) &&
      userEdits.some(({ path, mixed }) => path === edit.path && !mixed),
  );
  const isMentioned = await mentions(bench, work.planned, trees.left, again.length > 0);
  const adopted = again.filter(({ path }) => !isMentioned(path));

  const before = async ({ path, from }: Edit): Promise<string | null> =>
    from && keepEarlier(bench, path, from, "before");
  const doubts: UnclearEdit[] = [];
  const notices: string[] = [];
  const lost = new Map(known.losses.map((each) => [each.path, each]));
  for (const edit of edits.filter((each) => !adopted.includes(each))) {
    const { path } = edit;
    const [loss, isBreach, wasLost] = [lossIn(edit), breached.includes(path), lost.get(path)?.loss];
    const why =
      (loss === "most" && wasLost !== "most" && "lost") ||
      (isBreach && !isJustClaimed(path) && "frozen") ||
      (!isExplained(edit) && "unexpected");
    if (why) {
      const removedTests = await testsTakenAway(bench, work, edit);
      doubts.push({ ...edit, why, before: await before(edit), after: keepPresent(bench, path, "after"), removedTests });
      continue;
    }
    const copy = isBreach && keepPresent(bench, path, "after");
    if (copy)
      notices.push(`The worker changed the frozen ${path} and must restore it. As changed, it is kept in ${copy}`);
    if (loss === "none") lost.delete(path);
    else if (!wasLost) {
      const earlier = await before(edit);
      lost.set(path, { path, loss, copy: earlier });
      notices.push(`The worker removed some of your uncommitted lines from ${path}. The file as it was: ${earlier}`);
    }
  }
  return { ledger: { ...withUserEdits(work, adopted), losses: [...lost.values()] }, doubts, notices };
}

function isKeptByTools(path: string): boolean {
  return isLockfile(path) || path.endsWith(".snap");
}

/** For a file that changed during a run. The user may have saved it just then, but hardly during an earlier run too. */
export function isGenerated({ written, userEdits }: Ledger, path: string): boolean {
  return isKeptByTools(path) || (written.includes(path) && !userEdits.some((edit) => edit.path === path));
}

/** A worker may name a file by its absolute path, or by its folder. */
function covers(root: string, named: string[]): (path: string) => boolean {
  const places = named.map((path) => resolve(root, path) + sep);
  return (path) => places.some((place) => (resolve(root, path) + sep).startsWith(place));
}

/** Those of the files that a run wrote which are neither the project's sources nor anything that the work must keep. */
export async function outputsAmong(
  bench: Workbench,
  work: Work,
  written: string[],
  { beforeCode = false, found }: { beforeCode?: boolean | undefined; found: Tree },
): Promise<string[]> {
  // A worker's helper must not leave the diff because a run writes to it.
  const isMadeByTests = (path: string): boolean =>
    beforeCode && isInTestFolder(path) && !(work.freeze && hashAt(found, path));
  const candidates = written.filter(
    (path) => !work.planned.includes(path) && (!isSourceCode(path) || isMadeByTests(path)) && mayBeGenerated(path),
  );
  if (candidates.length === 0) return [];
  const committed = await committedFiles(bench.root);
  // Once the work has begun, a file that was there before it may as well have been saved by the user during the run.
  const earlier = work.freeze ? { ...baseTree(work), ...(!beforeCode && work.freeze.frozen.tests) } : {};
  return candidates.filter((path) => !hashAt(committed, path) && !hashAt(earlier, path));
}

/** How much of the user's uncommitted work each edit has taken away. With no commit to go by, only their edits count. */
async function losses(bench: Workbench, work: Work, edits: Edit[], tree: Tree): Promise<(edit: Edit) => Loss> {
  const { ledger } = work;
  const base = baseTree(work);
  const paths = edits.map(({ path }) => path);
  const [first, now] = await Promise.all([
    committedWithin(bench.root, paths, ledger.commit),
    committedWithin(bench.root, paths),
  ]);
  const workIn = (path: string): (string | null | undefined)[] => {
    const edit = ledger.userEdits.find((each) => each.path === path);
    if (edit && (edit.mixed || !ledger.commit)) return [edit.from, edit.hash];
    const theirs = hashAt(base, path);
    return [ledger.commit && theirs !== hashAt(now, path) ? hashAt(first, path) : theirs, theirs];
  };
  const uncommitted = edits.filter(({ path }) => new Set(workIn(path)).size > 1);
  if (uncommitted.length === 0) return () => "none";
  const changed = changesBetween(base, tree);
  const texts = await readBlobs(blobDir(bench), [
    ...uncommitted.flatMap(({ path }) => workIn(path)),
    ...[...uncommitted, ...changed, ...ledger.built].flatMap(({ from, hash }) => [from, hash]),
  ]);
  const addedBy = (each: Edit[]): string =>
    each.map(({ from, hash }) => addedLines(texts.get(from ?? ""), texts.get(hash ?? ""))).join("\n");
  return (edit) => {
    if (!uncommitted.includes(edit) || isLockfile(edit.path)) return "none";
    const [earlier, theirs, present] = [...workIn(edit.path), edit.hash].map((hash) => (hash ? texts.get(hash) : ""));
    if (theirs === undefined || present === undefined) return edit.hash === workIn(edit.path)[1] ? "none" : "most";
    const notTheirs = `${earlier ?? ""}\n${addedBy(ledger.built.filter(({ path }) => path === edit.path))}`;
    return lossOf(notTheirs, theirs, present, addedBy(changed.filter(({ path }) => path !== edit.path)));
  };
}

/** The tests whose names the file held, and holds no more. */
async function testsTakenAway(bench: Workbench, { freeze, testNames }: Work, edit: Edit): Promise<string[]> {
  if (!hashAt({ ...freeze?.frozen.tests, ...freeze?.frozen.mixed }, edit.path)) return [];
  const [{ old, now } = {}] = await withTexts(blobDir(bench), [edit]);
  return [...new Set(testNames)].filter((name) => old?.includes(titleOf(name)) && !now?.includes(titleOf(name)));
}
