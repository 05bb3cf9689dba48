import { posix } from "node:path";
import { readBlobs } from "../project/blobs.ts";
import { hashAt } from "../project/diff.ts";
import { nameOf, normalPath } from "../project/paths.ts";
import { steersTests } from "../project/runner-files.ts";
import type { Tree } from "../project/snapshot.ts";
import { inlineTests } from "./inline-tests.ts";
import { settingsOf } from "./settings.ts";
import { isNamedAsTest, isTestMaterial } from "./test-files.ts";

/** Hashes only: the frozen parts of a file are taken from its blob when it has changed. */
export interface Frozen {
  tests: Tree;
  /** Files that may hold tests among their code. */
  mixed: Tree;
  runner: Tree;
  commands: string[];
}

export interface FreezeRequest {
  tree: Tree;
  blobDir: string;
  testFiles: string[];
  /** Files that the task is to write. They are not taken for helpers because of the folder they are in. */
  codeFiles?: string[];
  /** The commands that run the tests. The scripts that they name are frozen too. */
  commands?: string[];
}

const HARNESS =
  /(?:^|[._-])(?:tests?|specs?|setup|teardown|jest|vitest|mocha|check|verify)|[a-z](?:Setup|Tests?)|\.sh$/;

export async function freeze(request: FreezeRequest): Promise<Frozen> {
  const { tree, blobDir, commands = [] } = request;
  const named = new Set(request.testFiles.map(normalPath));
  const code = new Set(request.codeFiles?.map(normalPath));
  const texts = await readBlobs(
    blobDir,
    Object.keys(tree).flatMap((path) => (named.has(path) || steersTests(path) ? [tree[path]] : [])),
  );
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
  return frozen;
}

/** Settings also name the code under test, so a file counts only if a flag loads it or its name tells its job. */
function harnessFiles(text: string, folder: string): string[] {
  const words = text.replaceAll("<rootDir>", ".").split(/[\s"'`=,;()[\]&|]+/);
  const isLoaded = (at: number): boolean => /^(?:-[cr]|--(?:config|import|require|loader))$/.test(words[at - 1] ?? "");
  return words
    .filter((word, at) => /[./]/.test(word) && (isLoaded(at) || HARNESS.test(nameOf(word))))
    .flatMap((word) => ["", ".js", ".ts"].map((extension) => posix.join(folder, word + extension)));
}
