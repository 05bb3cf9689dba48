// Where a session keeps the versions of the project's files, and which of them may travel with its folder.
import { basename, join } from "node:path";
import type { Workbench } from "../../mode/context.ts";
import { type Known, knownSecrets } from "../secrets/known.ts";
import { maskBytes } from "../secrets/mask.ts";
import { shareBlobs } from "./blobs.ts";
import { changesBetween, diffText, hashAt } from "./diff.ts";
import { type SnapshotOptions, snapshotTree, type Tree } from "./snapshot.ts";

/** Outside the project: it holds the user's uncommitted and untracked files. */
export function blobDir(bench: Workbench): string {
  return join(bench.stateDir, "copies");
}

/** Where this action keeps copies for the person to open. */
export function keptDir(bench: Workbench): string {
  return join(bench.stateDir, "kept", basename(bench.dir));
}

export function snapshot(bench: Workbench, options: Omit<SnapshotOptions, "shared">): Promise<Tree> {
  return snapshotTree(bench.root, blobDir(bench), { ...options, shared: join(bench.sessionDir, "blobs") });
}

/** Lets the session's folder hold both versions of those of `paths` that changed, unless a secret is in them. */
export function shareVersions(bench: Workbench, before: Tree, after: Tree, paths: string[]): Promise<void> {
  const changed = changesBetween(before, after).filter(({ path }) => paths.includes(path));
  const versions = changed.flatMap(({ path }) => [hashAt(before, path), hashAt(after, path)]);
  return shareBlobs(blobDir(bench), versions, holdsNoSecret(bench));
}

/** A test of a file's content. The project is searched for its secrets only once one is asked about. */
export function holdsNoSecret({ root }: Workbench): (bytes: Buffer) => boolean {
  let known: Known | undefined;
  return (bytes) => {
    known ??= knownSecrets(root);
    return bytes.equals(maskBytes(bytes, known, { shapes: true }));
  };
}

/** A unified diff of these files between two snapshots. */
export function diffOf(bench: Workbench, before: Tree, after: Tree, paths: string[]): Promise<string> {
  const shown = new Set(paths);
  const only = (tree: Tree): Tree => Object.fromEntries(Object.entries(tree).filter(([path]) => shown.has(path)));
  return diffText(blobDir(bench), only(before), only(after));
}
