import type { Workbench } from "../../../mode/context.ts";
import { changesBetween, hashAt } from "../diff.ts";
import type { Tree } from "../snapshot.ts";
import { isExecutable, stampProject } from "../stamps.ts";
import type { Look } from "./look.ts";
import { stampsNamed } from "./unlisted.ts";

const CACHE = /(?:^|\/)\.\w*cache\//;

/**
 * Whether the project, ignored and installed files included, is as a look's check left it, and that check changed nothing
 * but its `outputs`. A formatter may since have written a file as it was, or its own cache.
 */
export function isUntouchedSince(bench: Workbench, last: Look, tree: Tree, outputs: string[]): boolean {
  const stamps = last.stamps && stampsNamed(bench, last.stamps);
  if (!stamps || last.moved?.length) return false;
  if (changesBetween(last.tree, tree).some(({ path }) => !outputs.includes(path))) return false;
  return changesBetween(stamps, stampProject(bench.root)).every(({ path, from, hash }) =>
    hashAt(tree, path) && !outputs.includes(path)
      ? isExecutable(from ?? "") === isExecutable(hash ?? "")
      : CACHE.test(path),
  );
}
