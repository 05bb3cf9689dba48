// A change as its reviewer needs it: the diff, and all that a reader of the diff could miss.
import type { Workbench } from "../../mode/context.ts";
import type { Freeze } from "../freeze/frozen-tests.ts";
import { changedSettings, settingsOf } from "../freeze/settings.ts";
import { readBlobs } from "./blobs.ts";
import { blobDir, diffOf } from "./copies.ts";
import { changesBetween, hashAt, isLockfile } from "./diff.ts";
import { steersTests } from "./runner-files.ts";
import type { Tree } from "./snapshot.ts";
import { linkTarget } from "./stamps.ts";
import { mentions } from "./watch/mentions.ts";

export interface ChangeRequest {
  /** The files that were meant to change. */
  planned: string[];
  /** Files that the commands write. They are left out, unless they are planned. */
  outputs: string[];
  /** The commands that run the tests. */
  commands: string[];
  /** The project as it was when the new tests were last seen to fail. */
  red?: Freeze;
}

export interface DescribedChange {
  changed: string[];
  diff: string;
  /** Changed files that the plan does not list or that bear on the tests, each with what is known of it. */
  remarks: { path: string; remarks: string[] }[];
  /** Changed files whose content the diff lacks. */
  unreadable: string[];
  /** The edits that took lines out of the tests after the last red. */
  sinceRed: string;
}

export async function describeChange(
  bench: Workbench,
  base: Tree,
  tree: Tree,
  { planned, outputs, commands, red }: ChangeRequest,
): Promise<DescribedChange> {
  const changed = changesBetween(base, tree).flatMap(({ path }) =>
    outputs.includes(path) && !planned.includes(path) ? [] : path,
  );
  const texts = await readBlobs(
    blobDir(bench),
    changed.flatMap((path) => [hashAt(base, path), hashAt(tree, path)]),
  );
  const versionsOf = (path: string): (string | undefined)[] =>
    [base, tree].map((version) => (hashAt(version, path) ? texts.get(version[path] ?? "") : ""));
  const hasUnplanned = changed.some((path) => !planned.includes(path));
  const isMentioned = await mentions(bench, planned, tree, hasUnplanned);

  const shown = changed.filter((path) => !isLockfile(path));
  const remarks = [];
  const unreadable = shown.filter((path) => hashAt(tree, path) && versionsOf(path).includes(undefined));
  for (const path of shown) {
    const target = linkTarget(bench.root, path);
    const leadsOut = target !== null && !Object.keys(tree).some((each) => `${each}/`.startsWith(`${target}/`));
    if (leadsOut) unreadable.push(`${path} -> ${target}`);
    const settings = steersTests(path) ? await settingsChanged(path, versionsOf(path), commands) : [];
    const unplanned = !planned.includes(path);
    const found = [
      unplanned && "not in the plan",
      unplanned && red && hashAt(red.tree, path) !== hashAt(tree, path) && "changed after the tests were seen red",
      unplanned && isMentioned(path) && "named by the tests or the planned code",
      target && `a link to ${target}`,
      settings.length > 0 &&
        `changes how the tests run (${settings.map((name) => name || "the whole file").join(", ")})`,
    ].filter((remark) => typeof remark === "string");
    if (found.length > 0) remarks.push({ path, remarks: found });
  }
  const tests = changed.filter((path) => red && hashAt(red.frozen.tests, path));
  const sinceRed = red ? await diffOf(bench, red.tree, tree, tests) : "";
  const diff = await diffOf(bench, base, tree, changed);
  return { changed, diff, remarks, unreadable, sinceRed: /^-(?!-- )/m.test(sinceRed) ? sinceRed : "" };
}

async function settingsChanged(path: string, versions: (string | undefined)[], commands: string[]): Promise<string[]> {
  const [before, after] = await Promise.all(versions.map((text) => settingsOf(path, text ?? "", commands)));
  return changedSettings(before ?? new Map(), after ?? new Map());
}
