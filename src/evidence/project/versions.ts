// Copies of a file that a person can open, and put back.
import { chmodSync, cpSync, existsSync, lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { readBytes } from "./blobs.ts";
import { nameOf } from "./paths.ts";
import { linkNote } from "./snapshot.ts";

/** Copies a project file as it is now into `folder`. Gives the copy's path, or null if the file is gone. */
export function keepPresent(root: string, path: string, folder: string): string | null {
  if (!isThere(join(root, path))) return null;
  const copy = makeWay(join(folder, path));
  cpSync(join(root, path), copy, { verbatimSymlinks: true });
  return copy;
}

/** Writes an earlier version of a file into `folder`. Gives the copy's path, or null if its content was not kept. */
export async function keepEarlier(blobDir: string, path: string, hash: string, folder: string): Promise<string | null> {
  // The blob of an .npmrc lacks its credentials.
  const bytes = nameOf(path) === ".npmrc" ? undefined : (await readBytes(blobDir, [hash])).get(hash);
  if (!bytes) return null;
  const copy = makeWay(join(folder, path));
  if (existsSync(join(blobDir, linkNote(hash)))) symlinkSync(bytes.toString(), copy);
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

function isThere(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}

function makeWay(file: string): string {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  rmSync(file, { force: true });
  return file;
}
