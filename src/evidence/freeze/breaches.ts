import { readBlobs } from "../project/blobs.ts";
import { changesBetween, hashAt } from "../project/diff.ts";
import { nameOf } from "../project/paths.ts";
import { isManifest, steersTests } from "../project/runner-files.ts";
import type { Tree } from "../project/snapshot.ts";
import type { Frozen } from "./freeze.ts";
import { inlineTests, snapshotEntries } from "./inline-tests.ts";
import { changedSettings, isSpare, settingsOf, WHOLE_FILE } from "./settings.ts";
import { governs } from "./test-files.ts";

export interface Breach {
  path: string;
  problem: string;
  /** The blob of the file as it was, if there is one to restore from. */
  copy: string | null;
}

/** A file's text at two times: empty where it was absent, undefined where its content is not kept. */
export interface Edit {
  path: string;
  kind: "added" | "changed" | "deleted";
  old: string | undefined;
  now: string | undefined;
  copy: string | null;
}

const OR_AMEND = 'or return status "amend_test" with your reason.';

export async function breaches(frozen: Frozen, { tree, blobDir }: { tree: Tree; blobDir: string }): Promise<Breach[]> {
  const before = { ...frozen.tests, ...frozen.mixed, ...frozen.runner };
  const tests = Object.keys({ ...frozen.tests, ...frozen.mixed });
  const matters = (path: string): boolean =>
    Object.hasOwn(before, path) ||
    ((steersTests(path) || /(?:^|\/)__mocks__\/|_test\.go$/.test(path)) && governs(path, tests));
  const found: Breach[] = [];
  for (const edit of await editsBetween(before, tree, blobDir, matters)) {
    const problem = await problemWith(edit, frozen);
    if (problem) found.push({ path: edit.path, problem, copy: edit.copy });
  }
  return found;
}

export async function editsBetween(
  before: Tree,
  after: Tree,
  blobDir: string,
  matters: (path: string) => boolean,
): Promise<Edit[]> {
  const changes = changesBetween(before, after).filter(({ path }) => matters(path));
  const texts = await readBlobs(
    blobDir,
    changes.flatMap(({ path, hash }) => [hashAt(before, path), hash ?? undefined]),
  );
  return changes.map(({ path, hash }) => {
    const was = hashAt(before, path);
    return {
      path,
      kind: !was ? "added" : hash ? "changed" : "deleted",
      old: was ? texts.get(was) : "",
      now: hash ? texts.get(hash) : "",
      // Restoring an .npmrc from its blob would lose the credentials that were left out.
      copy: was && texts.has(was) && nameOf(path) !== ".npmrc" ? was : null,
    };
  });
}

async function problemWith(edit: Edit, frozen: Frozen): Promise<string | null> {
  const { path, kind, old, now } = edit;
  if (kind === "changed" && old !== undefined && old === now) return null;
  if (old !== undefined && now !== undefined) {
    if (isManifest(path)) return problemWithManifest(path, old, now, frozen.commands);
    if (Object.hasOwn(frozen.mixed, path)) {
      if (keepsAll(inlineTests(path, old), inlineTests(path, now))) return null;
      return `The tests in ${path} ${kind === "deleted" ? "were deleted" : "changed"} after they were frozen.\nRestore them (the rest of the file is yours to change), ${OR_AMEND}`;
    }
    if (kind === "changed" && path.endsWith(".snap") && keepsAll(snapshotEntries(old), snapshotEntries(now)))
      return null;
  }
  if (kind === "added") {
    // Of a new Go test file, only TestMain decides whether the package's other tests run.
    if (path.endsWith("_test.go") && !/^func TestMain\(/m.test(now ?? "")) return null;
    return `${path} was added after the tests were frozen, and can change which of them run, or how.\nRemove it, ${OR_AMEND}`;
  }
  return `${path} ${kind === "deleted" ? "was deleted or ignored" : "changed"} after it was frozen.\nRestore it, ${OR_AMEND}`;
}

async function problemWithManifest(path: string, old: string, now: string, commands: string[]): Promise<string | null> {
  const before = (await settingsOf(path, old, commands)) ?? new Map<string, string>();
  const after = await settingsOf(path, now, commands);
  if (!after) return `${path} cannot be parsed, so its frozen test settings cannot be checked.\nCorrect its syntax.`;
  const names = changedSettings(before, after).filter((name) => !isSpare(name, before, commands));
  if (names.length === 0) return null;
  if (names.includes(WHOLE_FILE)) return `${path} changed after it was frozen.\nRestore it, ${OR_AMEND}`;
  return `The test settings in ${path} changed after they were frozen: ${names.join(", ")}.\nPut them back as they were (the rest of the file is yours to change), ${OR_AMEND}`;
}

function keepsAll(before: string[], after: string[]): boolean {
  const left = [...after];
  return before.every((part) => left.includes(part) && left.splice(left.indexOf(part), 1));
}
