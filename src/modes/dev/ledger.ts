// Whose each change in the project is, as far as the runtime knows.
import { jsonAt, kept } from "../../engine/memory.ts";
import { type Change, changesBetween, hashAt, type Tree, withChanges } from "../../evidence/project/tree.ts";
import { jsonDocument } from "../../protocol/text.ts";
import { type DevScene, type DevTurn, present, tasksOf } from "./memory.ts";
import { filesOf } from "./plan-checks.ts";

export interface Ledger {
  /** The commit that the work started from, and each branch that it has been on. */
  commit: string | null;
  branches: string[];
  /** The user's changes since the baseline. The session's diff starts from them. */
  base: Change[];
  /** The user's edits since the work began. */
  userEdits: UserEdit[];
  /** Tests that those edits took away. */
  removedTests: string[];
  /** Uncommitted work of the user's that a worker removed. */
  losses: LostWork[];
  /** The files that workers say they changed, and those since the last look; null if no worker has been at work. */
  claimed: string[];
  justClaimed: string[] | null;
  /** Untracked files that the runtime's own commands write. */
  outputs: string[];
  /** The other files that were written while one of those commands ran. */
  written: string[];
  /** What changed outside the snapshots while no command of the runtime's ran, and what of it the tests may load. */
  unlisted: string[];
  loaded: string[];
  /** Ignored files and folders that are gone since a worker was at work. */
  deleted: string[];
  /** Files that were made executable, or are so no longer. */
  modes: { path: string; executable: boolean }[];
  /** What the session changed before a bug reopened it. That may be uncommitted, but it is not the user's work. */
  built: Omit<UserEdit, "mixed">[];
}

export interface UserEdit extends Change {
  from: string | null;
  /** The session had changed the file too, so its diff holds both. */
  mixed: boolean;
}

export interface LostWork {
  path: string;
  loss: "some" | "most";
  copy: string | null;
}

const EMPTY: Ledger = {
  commit: null,
  branches: [],
  base: [],
  userEdits: [],
  removedTests: [],
  losses: [],
  claimed: [],
  justClaimed: [],
  outputs: [],
  written: [],
  unlisted: [],
  loaded: [],
  deleted: [],
  modes: [],
  built: [],
};

export function ledgerOf(scene: DevScene): Ledger {
  return scene.memory.ledger ? jsonAt(scene, scene.memory.ledger) : EMPTY;
}

export function updateLedger(turn: DevTurn, changes: Partial<Ledger>): void {
  const [was, is] = [jsonDocument(ledgerOf(turn)), jsonDocument({ ...ledgerOf(turn), ...changes })];
  if (was !== is) turn.remember("ledger", turn.keep("ledger.json", is));
}

export function plannedFiles(scene: DevScene): string[] {
  return scene.memory.plan ? present(...tasksOf(scene).flatMap(filesOf)) : [];
}

/** The project with none of the session's work in it. */
export function baseTree(scene: DevScene, { base }: Ledger): Tree {
  return withChanges(jsonAt<{ tree: Tree }>(scene, kept(scene, "origin")).tree, base);
}

/** All that the session has changed, up to its last verification. */
export function builtSoFar(scene: DevScene): Ledger["built"] {
  const ledger = ledgerOf(scene);
  if (!scene.memory.verified) return ledger.built;
  const base = baseTree(scene, ledger);
  const changes = changesBetween(base, jsonAt<{ tree: Tree }>(scene, scene.memory.verified).tree)
    .filter(({ path }) => !ledger.userEdits.some((edit) => edit.path === path))
    .map((change) => ({ ...change, from: hashAt(base, change.path) ?? null }));
  return [...ledger.built, ...changes];
}

/** Takes these edits as the user's. One to a file that the session has not touched stays out of its diff. */
export function withUserEdits(scene: DevScene, ledger: Ledger, edits: Omit<UserEdit, "mixed">[]): Ledger {
  const base = baseTree(scene, ledger);
  const added = edits.map(({ path, hash, from }) => ({
    path,
    hash,
    from,
    mixed: from !== (hashAt(base, path) ?? null),
  }));
  const apart = added.filter(({ mixed }) => !mixed).map(({ path, hash }) => ({ path, hash }));
  return { ...ledger, base: latest(ledger.base, apart), userEdits: latest(ledger.userEdits, added) };
}

/** One entry for each path: the later one. */
export function latest<Entry extends { path: string }>(earlier: Entry[], later: Entry[]): Entry[] {
  return [...new Map([...earlier, ...later].map((entry) => [entry.path, entry])).values()];
}
