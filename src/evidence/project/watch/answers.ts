// What follows once the person has said whose the unclear changes are.
import type { Workbench } from "../../../mode/context.ts";
import type { Freeze } from "../../freeze/freeze.ts";
import { keepEarlier, keepPresent, keptDir, putBack } from "../copies.ts";
import { type Change, hashAt, withChanges } from "../diff.ts";
import type { Tree } from "../snapshot.ts";
import { type Ledger, latest, union, type Work, withUserEdits } from "./ledger.ts";
import type { UnclearEdit } from "./ownership.ts";

export function takeAsTheUsers(work: Work, edits: UnclearEdit[]): Ledger {
  const removed = edits.flatMap((edit) => edit.removedTests);
  return { ...withUserEdits(work, edits), removedTests: union(work.ledger.removedTests, removed) };
}

/** The freeze with the user's edits in it, so that no worker may undo them. */
export function refreeze({ tree, testFiles, frozen }: Freeze, edits: UnclearEdit[]): Freeze {
  const { tests, mixed, runner } = frozen;
  const within = (part: Tree): UnclearEdit[] => edits.filter(({ path }) => hashAt(part, path));
  const added = edits.filter(({ why, path }) => why === "frozen" && !hashAt({ ...tests, ...mixed, ...runner }, path));
  return {
    tree: withChanges(tree, edits),
    testFiles,
    frozen: {
      ...frozen,
      tests: withChanges(tests, within(tests)),
      mixed: withChanges(mixed, within(mixed)),
      runner: withChanges(runner, [...within(runner), ...added]),
    },
  };
}

export function takeAsTheWorkers(ledger: Ledger, edits: UnclearEdit[]): Ledger {
  const paths = edits.map(({ path }) => path);
  const lost = edits.flatMap(({ why, path, before }) =>
    why === "lost" ? { path, loss: "most" as const, copy: before } : [],
  );
  return { ...ledger, claimed: union(ledger.claimed, paths), losses: latest(ledger.losses, lost) };
}

export interface Restored {
  restored: Change[];
  /** Holds the files as they were before they were put back. */
  folder: string;
}

/** Undoes each edit, unless no copy of the earlier content was kept. */
export async function restoreFiles(bench: Workbench, edits: UnclearEdit[]): Promise<Restored> {
  for (const { path, from, wasExecutable } of edits) {
    const copy = from && (await keepEarlier(bench, path, from, "before"));
    if (from && !copy) continue;
    // The file may have changed again while the question was open, and a second try must not replace that copy.
    keepPresent(bench, path, `after-${process.pid}`);
    putBack(bench.root, path, copy, wasExecutable);
  }
  return { restored: edits.map(({ path, from }) => ({ path, hash: from })), folder: keptDir(bench) };
}
