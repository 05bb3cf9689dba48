// A change as its reviewer needs it: the diff, and all that a reader of the diff could miss.

import type { Workbench } from "../../mode/context.ts";
import type { Freeze } from "../freeze/freeze.ts";
import { compareSettings } from "../freeze/settings.ts";
import { blobDir, diffOf } from "./copies.ts";
import { changesBetween, diffText, hashAt, withTexts } from "./diff.ts";
import { isLockfile, steersTests } from "./file-kinds.ts";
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
  const changes = changesBetween(base, tree).filter(({ path }) => !outputs.includes(path) || planned.includes(path));
  const edits = await withTexts(blobDir(bench), changes);
  const changed = edits.map(({ path }) => path);
  const hasUnplanned = changed.some((path) => !planned.includes(path));
  const isMentioned = await mentions(bench, planned, tree, hasUnplanned);

  const shown = edits.filter(({ path }) => !isLockfile(path));
  const remarks = [];
  const unreadable = shown.flatMap(({ path, hash, old, now }) => (hash && [old, now].includes(undefined) ? path : []));
  for (const edit of shown) {
    const { path } = edit;
    const target = linkTarget(bench.root, path);
    const leadsOut = target !== null && !Object.keys(tree).some((each) => `${each}/`.startsWith(`${target}/`));
    if (leadsOut) unreadable.push(`${path} -> ${target}`);
    const settings = steersTests(path) ? (await compareSettings(edit, commands)).names : [];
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
  const removesLines = /^-(?!-- (?:"?a\/|\/dev\/null$))/m.test(sinceRed);
  return {
    changed,
    diff: await diffText(edits, { wholeFunctions: true }),
    remarks,
    unreadable,
    sinceRed: removesLines ? sinceRed : "",
  };
}
