// The session's change as its critic gets it: the diff, and all that a reader of the diff could miss.
import { jsonAt, kept } from "../../engine/memory.ts";
import type { Workbench } from "../../engine/mode.ts";
import { changedSettings, settingsOf } from "../../evidence/freeze/index.ts";
import { steersTests } from "../../evidence/project/runner-files.ts";
import { linkTarget } from "../../evidence/project/stamps.ts";
import { changesBetween, hashAt, isLockfile, readBlobs, type Tree } from "../../evidence/project/tree.ts";
import { fenced, firstFew, oneLine } from "../../protocol/text.ts";
import { blobDir, diffOf, judgingCommands } from "./bench.ts";
import { scopeText } from "./documents.ts";
import type { Red } from "./implement.ts";
import { baseTree, type Ledger, ledgerOf, plannedFiles } from "./ledger.ts";
import { type DevScene, tasksOf } from "./memory.ts";
import { mentions } from "./mentions.ts";
import { shortfallsOf } from "./shortfalls.ts";
import type { Verified } from "./verify.ts";

export interface Changed {
  changed: string[];
  diff: string;
  change?: {
    /** Changed files that the plan does not list or that bear on the tests, each with what is known of it. */
    remarks: { path: string; remarks: string[] }[];
    /** Changed files whose content the diff lacks. */
    unreadable: string[];
    /** The edits that took lines out of the tests after the last red. */
    sinceRed: string;
  };
}

export const MOST_DIFF_CHARACTERS = 300_000;
const MOST_LISTED = 40;
/** Caveats that earlier steps set. */
const EARLIER = ["weak", "amended", "late", "branch"];

const CRITERIA = [
  "The code meets the requirements in general, within the constraints. Nothing in it only fits the tests: no special-cased test input, no detecting or tampering with the runner.",
  "The new tests prove something: each would fail on a wrong result. No earlier test or fixture was weakened without cause in the scope.",
  "No input within the scope makes the change give a wrong result. A failure here names that input.",
];
const UNPLANNED =
  "The planned code is what makes the tests pass. No change listed under 'Beyond the plan' does it instead, by altering what a test loads or expects or how the tests run. Caches and build products are no failure.";
const EXCUSED =
  "Nothing listed as still failing is behaviour that the request asks for, and nothing listed as flaky is made so by this diff. An old failure that the request does not cover is no failure.";

export async function describeChange(scene: DevScene, bench: Workbench, tree: Tree, ledger: Ledger): Promise<Changed> {
  const base = baseTree(scene, ledger);
  const planned = plannedFiles(scene);
  const changed = changesBetween(base, tree).flatMap(({ path }) =>
    ledger.outputs.includes(path) && !planned.includes(path) ? [] : path,
  );
  const texts = await readBlobs(
    blobDir(bench),
    changed.flatMap((path) => [hashAt(base, path), hashAt(tree, path)]),
  );
  const textIn = (version: Tree, path: string): string | undefined =>
    hashAt(version, path) ? texts.get(version[path] ?? "") : "";
  const lastRed = scene.memory.reds.at(-1);
  const red = lastRed && jsonAt<Red>(scene, lastRed);
  const isMentioned = await mentions(
    scene,
    bench,
    tree,
    changed.some((path) => !planned.includes(path)),
  );

  const remarks = [];
  const unreadable = changed.filter(
    (path) =>
      hashAt(tree, path) && !isLockfile(path) && (textIn(tree, path) === undefined || textIn(base, path) === undefined),
  );
  for (const path of changed.filter((each) => !isLockfile(each))) {
    const target = linkTarget(bench.root, path);
    const leadsOut = target !== null && !Object.keys(tree).some((each) => `${each}/`.startsWith(`${target}/`));
    if (leadsOut) unreadable.push(`${path} -> ${target}`);
    const settings = steersTests(path)
      ? await settingsChanged(scene, path, textIn(base, path), textIn(tree, path))
      : [];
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
  const isTest = (path: string): boolean => Boolean(red && hashAt(red.frozen.tests, path)) && changed.includes(path);
  const sinceRed = red ? await diffOf(bench, red.tree, tree, isTest) : "";
  return {
    changed,
    diff: await diffOf(bench, base, tree, (path) => changed.includes(path)),
    change: { remarks, unreadable, sinceRed: /^-(?!-- )/m.test(sinceRed) ? sinceRed : "" },
  };
}

export function reviewCriteria(scene: DevScene): string[] {
  // A review that version 0.1.0 opened has only these in its prompt.
  if (!jsonAt<Verified>(scene, kept(scene, "verified")).change) return CRITERIA;
  const { remarks, unlisted } = beyondThePlan(scene);
  const unplanned = unlisted || remarks.some((each) => !plannedFiles(scene).includes(each.path));
  const excused = shortfallsOf(scene).some(({ key }) => key === "failing" || key === "flaky");
  return [...CRITERIA, ...(unplanned ? [UNPLANNED] : []), ...(excused ? [EXCUSED] : [])];
}

export function changeText(scene: DevScene): string {
  const diff = scene.read(kept(scene, "diff"));
  const { changed, change } = jsonAt<Verified>(scene, kept(scene, "verified"));
  const { userEdits, outputs, modes } = ledgerOf(scene);
  const { remarks, unlisted } = beyondThePlan(scene);
  const beyond = {
    remarks: remarks.map(({ path, remarks: each }) => `${oneLine(path)}: ${oneLine(each.join("; "))}`),
    unlisted,
    modes: listed(modes.map(({ path, executable }) => `${path} is ${executable ? "now" : "no longer"} executable`)),
    outputs: listed(outputs),
    untouched: listed(plannedFiles(scene).filter((path) => !changed.includes(path))),
    theirs: listed(userEdits.map(({ path }) => path)),
    sinceRed: change?.sinceRed && fenced(change.sinceRed.slice(0, MOST_DIFF_CHARACTERS / 10)),
  };
  return scene.world.render("dev/change", {
    scope: scopeText(scene),
    removed: tasksOf(scene).flatMap(({ remove_tests }) => remove_tests),
    shortfalls: shortfallsOf(scene).map(({ key, meaning, items }) => ({
      meaning,
      // Where a copy lies differs from try to try, and is nothing to a critic.
      items: items
        .slice(0, MOST_LISTED)
        .map(({ name, detail }) => oneLine(detail && key !== "lost" ? `${name}: ${detail}` : name, 700)),
      more: Math.max(0, items.length - MOST_LISTED),
    })),
    caveats: EARLIER.flatMap((key) => scene.state.caveats[key] ?? []),
    ...beyond,
    beyond: Object.values(beyond).some((each) => each?.length),
    diff: fenced(diff.slice(0, MOST_DIFF_CHARACTERS)),
    cut: diff.length > MOST_DIFF_CHARACTERS,
  });
}

function beyondThePlan(scene: DevScene): { remarks: NonNullable<Changed["change"]>["remarks"]; unlisted: string } {
  const { change } = jsonAt<Verified>(scene, kept(scene, "verified"));
  return { remarks: change?.remarks ?? [], unlisted: listed(ledgerOf(scene).unlisted) };
}

async function settingsChanged(scene: DevScene, path: string, ...versions: (string | undefined)[]): Promise<string[]> {
  const [before, after] = await Promise.all(
    versions.map((text) => settingsOf(path, text ?? "", judgingCommands(scene))),
  );
  return changedSettings(before ?? new Map(), after ?? new Map());
}

function listed(paths: string[]): string {
  return oneLine(firstFew(paths, MOST_LISTED));
}
