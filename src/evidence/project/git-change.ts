// A change that git knows of: the working tree against a commit, or one commit against another. Git is only read.
import type { Workbench } from "../../mode/context.ts";
import { blobDir } from "./copies.ts";
import { type Change, changesBetween, hashAt, type TextEdit, withTexts } from "./diff.ts";
import { committedFiles, git, gitList } from "./git.ts";
import { listFiles, NEVER_LISTED } from "./list.ts";
import { nameOf } from "./paths.ts";
import { isSecret } from "./secrets.ts";
import { snapshotTree, type Tree } from "./snapshot.ts";

export interface GitChange {
  edits: TextEdit[];
  /** Changed paths whose content is not looked at: secrets by name, and submodules. */
  withheld: string[];
  /** What turns the working tree into the new side. */
  checkout: Change[];
}

const SUBMODULE = /^:(?:\d+ )?160000 /;
/** A fetched commit may hold such a path. */
const LEADS_OUT = /(?:^|[/\\])\.\.(?:[/\\]|$)/;
const USUAL_BASES = ["main", "master", "trunk", "develop"];

/** `from` is null where nothing is committed, and `to` for the working tree, untracked files included. */
export async function gitChange(bench: Workbench, from: string | null, to: string | null): Promise<GitChange> {
  const { root } = bench;
  const [onDisk, { files }] = await Promise.all([snapshotTree(root, blobDir(bench)), listFiles(root)]);
  const base: Tree = from ? await committedFiles(root, from) : {};
  const tree = to ? await committedFiles(root, to) : onDisk;
  const sinceCommit = async (commit: string | null, held: Tree): Promise<Map<string, boolean>> =>
    new Map([
      ...files.filter((path) => !hashAt(held, path)).map((path) => [path, false] as const),
      ...(commit ? await differing(root, ["diff-index", commit]) : []),
    ]);
  const changed = to ? await differing(root, ["diff-tree", from ?? "", to]) : await sinceCommit(from, base);
  const within = (paths: Map<string, boolean>) => (edit: Change) =>
    paths.get(edit.path) === false && !isWithheld(edit.path);
  const edits = await withTexts(blobDir(bench), changesBetween(base, tree).filter(within(changed)));
  const checkout = to ? changesBetween(onDisk, tree).filter(within(await sinceCommit(to, tree))) : [];
  return {
    // Git lists a file whose time alone has changed, and may hold it with other line ends.
    edits: edits.filter(({ from, hash, old, now }) => !from || !hash || old === undefined || old !== now),
    withheld: [...changed].flatMap(([path, isSubmodule]) => (isSubmodule || isWithheld(path) ? path : [])),
    checkout: checkout.map(({ path, hash }) => ({ path, hash })),
  };
}

export function isWithheld(path: string): boolean {
  return isSecret(path) || nameOf(path) === ".npmrc";
}

export async function isRepository(root: string): Promise<boolean> {
  return (await gitLine(root, ["rev-parse", "--is-inside-work-tree"])) === "true";
}

/** The commit of a branch, a tag or any other revision. A branch that was only fetched is found under `origin`. */
export async function commitOf(root: string, name: string): Promise<string | null> {
  const find = (revision: string): Promise<string | null> =>
    gitLine(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`]);
  return (await find(name)) ?? find(`origin/${name}`);
}

export function mergeBase(root: string, one: string, other: string): Promise<string | null> {
  return gitLine(root, ["merge-base", one, other]);
}

/** The local branches, the most recent first. */
export async function branchesOf(root: string): Promise<string[]> {
  const names = await gitLine(root, [
    "for-each-ref",
    "--sort=-committerdate",
    "--format=%(refname:short)",
    "refs/heads",
  ]);
  return names?.split("\n") ?? [];
}

/** The branch that others are merged into. */
export async function defaultBranch(root: string): Promise<string | null> {
  const remotes = await gitLine(root, ["symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"]);
  for (const name of [...(remotes ? [remotes] : []), ...USUAL_BASES]) if (await commitOf(root, name)) return name;
  return null;
}

async function gitLine(root: string, args: string[]): Promise<string | null> {
  return (await git(root, args))?.toString().trim() || null;
}

/** Each path, and whether it is a submodule. Unlike `git diff`, these commands never refresh the index. */
async function differing(root: string, [verb = "", ...commits]: string[]): Promise<Map<string, boolean>> {
  const options = ["-r", "-z", "--raw", "--relative", "--no-renames"];
  const fields = (await gitList(root, [verb, ...options, ...commits, "--"])) ?? [];
  return new Map(
    fields.flatMap((path, at) =>
      at % 2 === 1 && !NEVER_LISTED.test(path) && !LEADS_OUT.test(path)
        ? [[path, SUBMODULE.test(fields[at - 1] ?? "")] as const]
        : [],
    ),
  );
}
