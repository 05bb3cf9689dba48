// Freezes a project's tests and its runner's settings, and says what has changed in them since.
import { basename, join, relative, sep } from "node:path";
import type { Workbench } from "../../mode/context.ts";
import { readBlob } from "../project/blobs.ts";
import { blobDir, holdsNoSecret, keptDir } from "../project/copies.ts";
import { normalPath } from "../project/paths.ts";
import type { Tree } from "../project/snapshot.ts";
import { linkTarget } from "../project/stamps.ts";
import { keepEarlier } from "../project/versions.ts";
import { type Breach, breaches } from "./breaches.ts";
import { type Frozen, freeze } from "./freeze.ts";
import { isTestMaterial } from "./test-files.ts";
import { type RunnerUse, weakenedRunner } from "./weakened.ts";

export interface Freeze {
  tree: Tree;
  frozen: Frozen;
  testFiles: string[];
}

const TEST_NAME = /[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+\.py$/;

/** Freezes `tests`, the project's other tests, and what decides how `commands` run them. `code` is yet to be written. */
export async function freezeTests(
  bench: Workbench,
  tree: Tree,
  { tests, code, commands }: Record<"tests" | "code" | "commands", string[]>,
): Promise<Freeze> {
  const [named, toWrite] = [tests.map(normalPath), code.map(normalPath)];
  // A name such as api-spec.yaml is only a hint, which `code` overrules.
  const testFiles = Object.keys(tree).filter(
    (path) => named.includes(path) || (TEST_NAME.test(path) && !toWrite.includes(path)),
  );
  const codeFiles = toWrite.filter((path) => !testFiles.includes(path));
  testFiles.push(...linkedFiles(bench.root, tree, testFiles, codeFiles));
  return { tree, testFiles, frozen: await freeze({ tree, blobDir: blobDir(bench), testFiles, codeFiles, commands }) };
}

/** What the links among the tests lead to. A link to a folder with the new code in it is how the tests reach that code. */
function linkedFiles(root: string, tree: Tree, testFiles: string[], codeFiles: string[]): string[] {
  const paths = Object.keys(tree);
  const isUnder = (target: string) => (path: string) => `${path}/`.startsWith(`${target}/`);
  return paths
    .filter((path) => isTestMaterial(path) || testFiles.includes(path))
    .flatMap((path) => linkTarget(root, path) ?? [])
    .filter((target) => !codeFiles.some(isUnder(target)))
    .flatMap((target) => paths.filter(isUnder(target)));
}

export function frozenBreaches(bench: Workbench, { frozen }: Freeze, tree: Tree): Promise<Breach[]> {
  return breaches(frozen, { tree, blobDir: blobDir(bench) });
}

/** For a time when tests may be edited: the changes since the freeze that weaken the runner. */
export function runnerBreaches(bench: Workbench, earlier: Freeze, tree: Tree, use: RunnerUse): Promise<Breach[]> {
  return weakenedRunner(earlier.tree, tree, blobDir(bench), use);
}

/** A problem for each breach, which says where the earlier content is. */
export function explainBreaches(bench: Workbench, found: Breach[]): Promise<string[]> {
  const isSafe = holdsNoSecret(bench);
  const inSession = (name: string, content: string): string =>
    relative(bench.root, join(bench.sessionDir, bench.keep(name, content).path)).replaceAll(sep, "/");
  return Promise.all(
    found.map(async ({ path, problem, copy }, at) => {
      const text = problem.includes(path) ? problem : `${path}: ${problem}`;
      const content = copy ? await readBlob(blobDir(bench), copy) : null;
      if (!copy || content === null) return text;
      // The session's folder, which every worker can read, would get a copy with its secrets masked.
      const place = isSafe(Buffer.from(content))
        ? inSession(`frozen-${at + 1}-${basename(path)}.txt`, content)
        : await keepEarlier(blobDir(bench), path, copy, join(keptDir(bench), "frozen"));
      return `${text} Its earlier content is in ${place}.`;
    }),
  );
}
