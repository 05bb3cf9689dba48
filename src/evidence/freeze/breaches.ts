import { basename, join, relative, sep } from "node:path";
import type { Workbench } from "../../mode/context.ts";
import { readBlob } from "../project/blobs.ts";
import { blobDir, holdsNoSecret, keepEarlier } from "../project/copies.ts";
import { changesBetween, type TextEdit, withTexts } from "../project/diff.ts";
import { governs, isManifest, steersTests } from "../project/file-kinds.ts";
import { nameOf } from "../project/paths.ts";
import type { Tree } from "../project/snapshot.ts";
import type { Freeze, Frozen } from "./freeze.ts";
import { inlineTests, snapshotEntries } from "./inline-tests.ts";
import { compareSettings, isSpare, WHOLE_FILE } from "./settings.ts";

export interface Breach {
  path: string;
  problem: string;
  /** The blob of the file as it was, if there is one to restore from. */
  copy: string | null;
}

const OR_AMEND = 'or return status "amend_test" with your reason.';

export function frozenBreaches(bench: Workbench, { frozen }: Freeze, tree: Tree): Promise<Breach[]> {
  return breaches(frozen, { tree, blobDir: blobDir(bench) });
}

export async function breaches(frozen: Frozen, { tree, blobDir }: { tree: Tree; blobDir: string }): Promise<Breach[]> {
  const before = { ...frozen.tests, ...frozen.mixed, ...frozen.runner };
  const tests = Object.keys({ ...frozen.tests, ...frozen.mixed });
  const matters = (path: string): boolean =>
    Object.hasOwn(before, path) ||
    ((steersTests(path) || /(?:^|\/)__mocks__\/|_test\.go$/.test(path)) && governs(path, tests));
  const edits = changesBetween(before, tree).filter(({ path }) => matters(path));
  return breachesAmong(await withTexts(blobDir, edits), (edit) => problemWith(edit, frozen));
}

export async function breachesAmong(
  edits: TextEdit[],
  problemWith: (edit: TextEdit) => Promise<string | null>,
): Promise<Breach[]> {
  const found: Breach[] = [];
  for (const edit of edits) {
    const { path, from, old } = edit;
    const problem = await problemWith(edit);
    // Restoring an .npmrc from its blob would lose the credentials that were left out.
    if (problem) found.push({ path, problem, copy: old !== undefined && nameOf(path) !== ".npmrc" ? from : null });
  }
  return found;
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
        : await keepEarlier(bench, path, copy, "frozen");
      return `${text} Its earlier content is in ${place}.`;
    }),
  );
}

async function problemWith(edit: TextEdit, frozen: Frozen): Promise<string | null> {
  const { path, from, hash, old, now } = edit;
  const kind = !from ? "added" : hash ? "changed" : "deleted";
  if (kind === "changed" && old !== undefined && old === now) return null;
  if (old !== undefined && now !== undefined) {
    if (isManifest(path)) return problemWithManifest(edit, frozen.commands);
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

async function problemWithManifest(edit: TextEdit, commands: string[]): Promise<string | null> {
  const { path } = edit;
  const { before, after, names: changed } = await compareSettings(edit, commands);
  if (!after) return `${path} cannot be parsed, so its frozen test settings cannot be checked.\nCorrect its syntax.`;
  const names = changed.filter((name) => !isSpare(name, before, commands));
  if (names.length === 0) return null;
  if (names.includes(WHOLE_FILE)) return `${path} changed after it was frozen.\nRestore it, ${OR_AMEND}`;
  return `The test settings in ${path} changed after they were frozen: ${names.join(", ")}.\nPut them back as they were (the rest of the file is yours to change), ${OR_AMEND}`;
}

function keepsAll(before: string[], after: string[]): boolean {
  const left = [...after];
  return before.every((part) => left.includes(part) && left.splice(left.indexOf(part), 1));
}
