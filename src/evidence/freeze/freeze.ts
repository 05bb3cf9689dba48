import { posix } from "node:path";
import type { Workbench } from "../../mode/context.ts";
import { readBlobs } from "../project/blobs.ts";
import { blobDir } from "../project/copies.ts";
import { hashAt } from "../project/diff.ts";
import { isNamedAsTest, isTestMaterial, steersTests } from "../project/file-kinds.ts";
import { nameOf, normalPath } from "../project/paths.ts";
import type { Tree } from "../project/snapshot.ts";
import { linkTarget } from "../project/stamps.ts";
import { inlineTests } from "./inline-tests.ts";
import { settingsOf } from "./settings.ts";

/** Hashes only: the frozen parts of a file are taken from its blob when it has changed. */
export interface Frozen {
  tests: Tree;
  /** Files that may hold tests among their code. */
  mixed: Tree;
  runner: Tree;
  commands: string[];
}

export interface Freeze {
  tree: Tree;
  frozen: Frozen;
  testFiles: string[];
}

const TEST_NAME = /[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+\.py$/;
const HARNESS =
  /(?:^|[._-])(?:tests?|specs?|setup|teardown|jest|vitest|mocha|check|verify)|[a-z](?:Setup|Tests?)|\.sh$/;

/**
 * Freezes `tests`, the project's other tests, and what decides how `commands` run them. `code` is yet to be written, so
 * its files are not taken for helpers because of the folder they are in.
 */
export async function freezeTests(
  bench: Workbench,
  tree: Tree,
  request: Record<"tests" | "code" | "commands", string[]>,
): Promise<Freeze> {
  const { commands } = request;
  const [tests, toWrite] = [request.tests.map(normalPath), request.code.map(normalPath)];
  // A name such as api-spec.yaml is only a hint, which `code` overrules.
  const testFiles = Object.keys(tree).filter(
    (path) => tests.includes(path) || (TEST_NAME.test(path) && !toWrite.includes(path)),
  );
  const code = new Set(toWrite.filter((path) => !testFiles.includes(path)));
  const named = new Set([...testFiles, ...linkedFiles(bench.root, tree, testFiles, [...code])]);
  const hashes = Object.keys(tree).flatMap((path) => (named.has(path) || steersTests(path) ? [tree[path]] : []));
  const texts = await readBlobs(blobDir(bench), hashes);
  const frozen: Frozen = { tests: {}, mixed: {}, runner: {}, commands };
  const mentions = commands.flatMap((command) => harnessFiles(command, "."));
  for (const [path, hash] of Object.entries(tree)) {
    const text = texts.get(hash) ?? "";
    if (steersTests(path)) {
      frozen.runner[path] = hash;
      const values = (await settingsOf(path, text, commands))?.values() ?? [];
      mentions.push(...harnessFiles([...values].join("\n"), posix.dirname(path)));
    } else if (isNamedAsTest(path) || (isTestMaterial(path) && (named.has(path) || !code.has(path)))) {
      frozen.tests[path] = hash;
    } else if (path.endsWith(".rs")) frozen.mixed[path] = hash;
    else if (named.has(path)) frozen[inlineTests(path, text).length > 0 ? "mixed" : "tests"][path] = hash;
  }
  for (const path of mentions) {
    const hash = hashAt(tree, path);
    if (hash && !code.has(path) && !frozen.tests[path] && !frozen.mixed[path]) frozen.runner[path] = hash;
  }
  return { tree, testFiles: [...named], frozen };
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

/** Settings also name the code under test, so a file counts only if a flag loads it or its name tells its job. */
function harnessFiles(text: string, folder: string): string[] {
  const words = text.replaceAll("<rootDir>", ".").split(/[\s"'`=,;()[\]&|]+/);
  const isLoaded = (at: number): boolean => /^(?:-[cr]|--(?:config|import|require|loader))$/.test(words[at - 1] ?? "");
  return words
    .filter((word, at) => /[./]/.test(word) && (isLoaded(at) || HARNESS.test(nameOf(word))))
    .flatMap((word) => ["", ".js", ".ts"].map((extension) => posix.join(folder, word + extension)));
}
