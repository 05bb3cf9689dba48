// Builds the commit's tree in an index of its own, so that the user's index and files stay as they are.
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Workbench } from "../../mode/context.ts";
import { objectId, readBytes, withLf } from "../project/blobs.ts";
import { blobDir } from "../project/copies.ts";
import { type Edit, hashAt } from "../project/diff.ts";
import { git, mustGit, readObjects } from "../project/git.ts";
import { nameOf } from "../project/paths.ts";
import type { Tree } from "../project/snapshot.ts";
import { applyEdit } from "./merge.ts";
import type { OwnChange } from "./own-change.ts";

/** A file's mode and object id, with a space between. Empty where there is no file. */
type Entry = string;

export interface Staged {
  /** Empty before a repository's first commit. */
  parent: string;
  tree: string;
  /** Each file of the commit, as the user's index has it now and as it must have it afterwards. */
  files: { path: string; was: Entry; next: Entry }[];
}

export interface Selection extends OwnChange {
  /** The project as it is. */
  tree: Tree;
  /** Files to take as they are, with the user's changes in them. */
  whole: string[];
}

const idOf = (entry: Entry): string => entry.slice(7);
const modeOf = (entry: Entry): string => entry.slice(0, 6);
const isFile = (entry: Entry): boolean => entry.startsWith("100");

export function indexOf(bench: Workbench): Record<string, string> {
  return { GIT_INDEX_FILE: join(bench.dir, "index") };
}

/** `tangled` are the files in which the session's lines cannot be taken without the user's. */
export async function stage(bench: Workbench, selection: Selection): Promise<Staged | { tangled: string[] }> {
  const { root } = bench;
  const { edits, modes, whole } = selection;
  const env = indexOf(bench);
  const parent = (await git(root, ["rev-parse", "--quiet", "--verify", "HEAD"]))?.toString().trim() ?? "";
  await startIndex(bench, parent);
  const [inHead, inIndex] = [await readIndex(root, env), await readIndex(root)];
  const named = [...new Set([...edits, ...modes.filter(({ path }) => inHead(path))].map(({ path }) => path))];
  const paths = await committable(root, named, inHead);

  const entries = new Map<string, Entry>();
  const [asOnDisk, tangled]: [string[], string[]] = [[], []];
  for (const path of paths) {
    const own = edits.filter((edit) => edit.path === path);
    const entry = whole.includes(path) ? "disk" : await entryFor(bench, path, inHead(path), own, selection.tree);
    if (entry === "disk") asOnDisk.push(path);
    else if (entry === null) tangled.push(path);
    else entries.set(path, entry);
  }
  // Set anew, an entry loses the marks by which git would take its file for unchanged.
  await writeIndex(
    root,
    new Map(asOnDisk.map((path) => [path, hashAt(selection.tree, path) ? inHead(path) : ""])),
    env,
  );
  const present = asOnDisk.filter((path) => hashAt(selection.tree, path));
  await mustGit(root, ["update-index", "--add", "--replace", "-z", "--stdin"], { input: nulEnded(present), env });
  const added = await readIndex(root, env);

  const files: Staged["files"] = [];
  for (const path of paths.filter((each) => !tangled.includes(each))) {
    const [old, was] = [inHead(path), inIndex(path)];
    const entry = withMode(entries.get(path) ?? added(path), old, modes.find((each) => each.path === path)?.executable);
    entries.set(path, entry);
    if (entry === old) continue;
    const isPlain = !old || was === old || was === entry || whole.includes(path);
    const next = isPlain ? entry : await keepStaged(bench, was, old, entry);
    if (next === null) tangled.push(path);
    else files.push({ path, was, next });
  }
  if (tangled.length > 0) return { tangled };
  await writeIndex(root, entries, env);
  return { parent, tree: await mustGit(root, ["write-tree"], { env }), files };
}

/** Brings the user's index up to the new commit. An entry that has changed in the meantime is theirs. */
export async function updateUsersIndex(root: string, { files }: Staged): Promise<void> {
  const inIndex = await readIndex(root);
  const due = files.filter(({ path, was }) => inIndex(path) === was);
  await writeIndex(root, new Map(due.map(({ path, next }) => [path, next])));
  await git(root, ["update-index", "-q", "--refresh"]);
}

/** From a copy of the user's, which knows a sparse checkout and spares git from reading every file. */
async function startIndex(bench: Workbench, parent: string): Promise<void> {
  const env = indexOf(bench);
  const users = resolve(bench.root, await mustGit(bench.root, ["rev-parse", "--git-path", "index"]));
  mkdirSync(bench.dir, { recursive: true });
  if (existsSync(users)) cpSync(users, join(bench.dir, "index"), { preserveTimestamps: true });
  await mustGit(bench.root, ["read-tree", ...(parent ? ["--reset", parent] : ["--empty"])], { env });
}

/** Not what git ignores, and no .npmrc: a snapshot does not see its tokens, so nobody knows whose they are. */
async function committable(root: string, paths: string[], inHead: (path: string) => Entry): Promise<string[]> {
  const untracked = nulEnded(paths.filter((path) => !inHead(path)));
  const ignored = (await git(root, ["check-ignore", "-z", "--stdin"], untracked))?.toString().split("\0") ?? [];
  return paths.filter((path) => !ignored.includes(path) && nameOf(path) !== ".npmrc");
}

/** HEAD's version with the session's edits. "disk" if that is the file as it is; null if they cannot be made there. */
async function entryFor(bench: Workbench, path: string, head: Entry, own: Edit[], tree: Tree): Promise<Entry | null> {
  const isKnown = !head || own.some(({ from, hash }) => from === idOf(head) || hash === idOf(head));
  const checkedOut = isKnown ? null : await git(bench.root, ["cat-file", "--filters", `HEAD:./${path}`]);
  const committed = checkedOut ? objectId(withLf(checkedOut)) : idOf(head) || null;
  const due = own.slice(own.findLastIndex(({ hash }) => hash === committed) + 1);
  if (due.length === 0) return head;
  const onDisk = hashAt(tree, path) ?? null;
  const versions = [committed, ...due.map(({ hash }) => hash)];
  if (due.every(({ from }, at) => from === versions[at]) && versions.at(-1) === onDisk) return "disk";

  const raw = isFile(head) ? (await readObjects(bench.root, [idOf(head)])).get(idOf(head)) : null;
  const texts = await readBytes(blobDir(bench), [onDisk, ...due.flatMap(({ from, hash }) => [from, hash])]);
  const textOf = (hash: string | null): Buffer | null =>
    hash && texts.has(hash) ? withLf(texts.get(hash) as Buffer) : null;
  const start = raw ? withLf(raw) : null;
  let text = start;
  for (const { from, hash } of due) text = await applyEdit(bench.dir, text, textOf(from), textOf(hash));
  // What is left to the user must stand without the session's lines, or it has corrected them.
  if (!text || !raw || !start || !(await applyEdit(bench.dir, start, text, textOf(onDisk)))) return null;
  const asInHead = start === raw ? (lf: Buffer) => lf : withCrlf;
  return asInHead(start).equals(raw) ? store(bench.root, head, asInHead(text)) : null;
}

/** The index entry in which the user's staged lines stay staged on top of the commit. */
async function keepStaged(bench: Workbench, staged: Entry, old: Entry, entry: Entry): Promise<Entry | null> {
  const ids = [staged, old, entry].map(idOf);
  const objects = await readObjects(bench.root, ids.filter(Boolean));
  const [version, from, to] = ids.map((id) => objects.get(id));
  const merged = await applyEdit(bench.dir, version, from, to);
  return merged && store(bench.root, modeOf(staged) === modeOf(old) ? entry : staged, merged);
}

/** A committed file keeps its mode, unless the session has switched it. */
function withMode(entry: Entry, old: Entry, executable: boolean | undefined): Entry {
  if (!isFile(entry) || !isFile(old)) return entry;
  return `${executable === undefined ? modeOf(old) : executable ? "100755" : "100644"} ${idOf(entry)}`;
}

async function store(root: string, like: Entry, input: Buffer): Promise<Entry> {
  return `${modeOf(like)} ${await mustGit(root, ["hash-object", "-w", "--no-filters", "--stdin"], { input })}`;
}

function withCrlf(bytes: Buffer): Buffer {
  return Buffer.from(bytes.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
}

async function readIndex(root: string, env?: Record<string, string>): Promise<(path: string) => Entry> {
  const lines = (await mustGit(root, ["ls-files", "--stage", "-z"], { env })).split("\0");
  const entries = new Map(lines.map((line) => [line.slice(line.indexOf("\t") + 1), line.split(" ", 2).join(" ")]));
  return (path) => entries.get(path) ?? "";
}

async function writeIndex(root: string, entries: Map<string, Entry>, env?: Record<string, string>): Promise<void> {
  // These paths start at the top of the repository, where the project may be a folder of it.
  const [prefix, empty] = await Promise.all([
    mustGit(root, ["rev-parse", "--show-prefix"]),
    mustGit(root, ["hash-object", "--stdin"]),
  ]);
  const lines = [...entries].map(([path, entry]) => `${entry || `0 ${empty}`}\t${prefix}${path}`);
  await mustGit(root, ["update-index", "-z", "--index-info"], { input: nulEnded(lines), env });
}

function nulEnded(lines: string[]): string {
  return lines.map((line) => `${line}\0`).join("");
}
