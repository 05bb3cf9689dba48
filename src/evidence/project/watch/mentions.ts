// Code cannot see what a test loads. It can see which files the tests and the planned code name.

import { posix } from "node:path";
import type { Workbench } from "../../../mode/context.ts";
import { readBlobs } from "../blobs.ts";
import { blobDir } from "../copies.ts";
import { isSourceCode, isTestMaterial } from "../file-kinds.ts";
import type { Tree } from "../snapshot.ts";

/** A test of whether they name a file. Their text is read only if `needed`. */
export async function mentions(
  bench: Workbench,
  planned: string[],
  tree: Tree,
  needed: boolean,
): Promise<(path: string) => boolean> {
  if (!needed) return () => false;
  const readers = Object.keys(tree).filter((path) => isTestMaterial(path) || planned.includes(path));
  const hashes = readers.map((path) => tree[path]);
  const text = [...(await readBlobs(blobDir(bench), hashes)).values()].join("\n");
  const words = new Set([...(text.match(/[\p{L}\p{N}_.-]+/gu) ?? []), ...(text.match(/[\p{L}\p{N}_-]+/gu) ?? [])]);
  const folders = new Set([".", ...readers.map(posix.dirname)]);
  return (path) => {
    const [folder, { base, name }] = [posix.dirname(path), posix.parse(path)];
    const isModule = isSourceCode(path) || path.endsWith(".json");
    const isNamed = words.has(base) || (isModule && (words.has(name) || /^(?:index|__init__)$/.test(name)));
    return isNamed && (folders.has(folder) || words.has(posix.basename(folder)));
  };
}
