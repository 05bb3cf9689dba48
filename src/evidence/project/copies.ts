// Where a session keeps the versions of the project's files, and the copies that a person can open and put back.
import { chmodSync, cpSync, existsSync, lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Workbench } from "../../mode/context.ts";
import { type Known, knownSecrets } from "../secrets/known.ts";
import { maskBytes } from "../secrets/mask.ts";
import { readBytes } from "./blobs.ts";
import { changesBetween, type DiffOptions, diffText, withTexts } from "./diff.ts";
import { nameOf } from "./paths.ts";
import { linkNote, type Tree } from "./snapshot.ts";

/** Outside the project: it holds the user's uncommitted and untracked files. */
export function blobDir(bench: Pick<Workbench, "stateDir">): string {
  return join(bench.stateDir, "copies");
}

/** Where this action keeps copies for the person to open. */
export function keptDir(bench: Workbench): string {
  return join(bench.stateDir, "kept", basename(bench.dir));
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
export async function diffOf(
  bench: Workbench,
  before: Tree,
  after: Tree,
  paths: string[],
  options?: DiffOptions,
): Promise<string> {
  const edits = changesBetween(before, after).filter(({ path }) => paths.includes(path));
  return diffText(await withTexts(blobDir(bench), edits), options);
}

/** Copies a project file as it is now into this action's `folder`. Gives the copy's path, or null if the file is gone. */
export function keepPresent(bench: Workbench, path: string, folder: string): string | null {
  const file = join(bench.root, path);
  if (!lstatSync(file, { throwIfNoEntry: false })) return null;
  const copy = makeWay(join(keptDir(bench), folder, path));
  cpSync(file, copy, { verbatimSymlinks: true });
  return copy;
}

/** Writes an earlier version of a file into this action's `folder`. Gives its path, or null if its content was not kept. */
export async function keepEarlier(
  bench: Workbench,
  path: string,
  hash: string,
  folder: string,
): Promise<string | null> {
  // The blob of an .npmrc lacks its credentials.
  const bytes = nameOf(path) === ".npmrc" ? undefined : (await readBytes(blobDir(bench), [hash])).get(hash);
  if (!bytes) return null;
  const copy = makeWay(join(keptDir(bench), folder, path));
  if (existsSync(join(blobDir(bench), linkNote(hash)))) symlinkSync(bytes.toString(), copy);
  else writeFileSync(copy, bytes);
  return copy;
}

/** Replaces a project file with a copy, or removes it if `copy` is null. A file keeps its mode, if it is still there. */
export function putBack(root: string, path: string, copy: string | null, executable = false): void {
  const file = join(root, path);
  const old = lstatSync(file, { throwIfNoEntry: false });
  rmSync(file, { force: true });
  if (!copy) return;
  cpSync(copy, file, { verbatimSymlinks: true });
  const stats = lstatSync(file);
  if (stats.isFile()) chmodSync(file, old?.isFile() ? old.mode : stats.mode | (executable ? 0o111 : 0));
}

function makeWay(file: string): string {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  rmSync(file, { force: true });
  return file;
}
