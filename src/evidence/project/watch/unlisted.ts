// Changes that no snapshot holds: to what is ignored, built, installed, secret, or behind a link.

import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { Workbench } from "../../../mode/context.ts";
import { readNote, writeIn } from "../blobs.ts";
import { type Change, changesBetween, type Edit, hashAt } from "../diff.ts";
import { isLockfile, isProductFile, isProductFolder } from "../file-kinds.ts";
import { isSecret } from "../secrets.ts";
import type { Tree } from "../snapshot.ts";
import { isExecutable, type Stamps } from "../stamps.ts";
import { type Ledger, latest, union, type Work } from "./ledger.ts";
import { mentions } from "./mentions.ts";
import type { Trees } from "./ownership.ts";

/** At the last look, as this one found the project, and as it leaves it. */
type LookStamps = { last: Stamps | null; found: Stamps; left: Stamps };

const INSTALLED = /^(?:.*?\/)?(?:node_modules|site-packages)\/(?:\.bin\/|@[^/]+\/|(?!\.))[^/]+/;
const MOST_TOUCHED = 100;

/** Stores a look's stamps and gives their name. The last look's stay, since this one may never be recorded. */
export function keepStamps(bench: Workbench, stamps: Stamps, last: string | undefined): string {
  const name = `${basename(bench.dir)}.json`;
  writeIn(folderOf(bench), name, JSON.stringify(stamps));
  for (const old of readdirSync(folderOf(bench))) if (old !== name && old !== last) rmSync(join(folderOf(bench), old));
  return name;
}

/** Null where the project has moved. */
export function stampsNamed(bench: Workbench, name: string): Stamps | null {
  return readNote<Stamps>(folderOf(bench), basename(name));
}

/** Files that are new to the snapshots, as when an ignore rule goes, although no worker has written to them. */
export function revealedFiles({ unlisted }: Ledger, changes: Edit[], { last, found }: LookStamps): Edit[] {
  const wasWritten = (path: string): boolean =>
    hashAt(last ?? {}, path) !== hashAt(found, path) ||
    unlisted.some((each) => each === path || (each.endsWith("/") && path.startsWith(each)));
  return changes.filter(({ path, from }) => !from && !wasWritten(path));
}

type Unlisted = Pick<Ledger, "unlisted" | "loaded" | "deleted" | "modes"> & {
  /** Files that were written to in any way, apart from logs and what tools keep in hidden folders. */
  touched: string[];
};

/** Adds what has changed since the last look. What this look's commands wrote again is their product, and is left out. */
export async function unlistedChanges(
  bench: Workbench,
  { ledger, planned }: Work,
  trees: Trees,
  stamps: LookStamps,
): Promise<Unlisted> {
  const { unlisted, loaded, deleted, modes, outputs, justClaimed } = ledger;
  const { last } = stamps;
  if (!last) return { unlisted, loaded, deleted, modes, touched: [] };
  const isListed = (path: string): boolean =>
    Boolean(hashAt(trees.last, path) ?? hashAt(trees.found, path)) && !outputs.includes(path);
  const written = changesBetween(last, stamps.found);
  const changes = written.filter(
    ({ path }) => !isListed(path) && hashAt(stamps.found, path) === hashAt(stamps.left, path),
  );
  const sources = changes.filter(({ path }) => !/\.py[co]$/.test(path));
  const isMentioned = await mentions(bench, planned, trees.left, sources.length > 0);
  const installed = changesBetween(trees.last, trees.found).some(({ path }) => isLockfile(path));
  const isBehindLink = (path: string): boolean =>
    [path.split(" -> ")[0] ?? "", ...foldersOf(path)].some((each) => each !== path && hashAt(trees.found, each));
  const mayBeLoaded = (path: string): boolean =>
    INSTALLED.test(path) ? !installed : isSecret(path) || isBehindLink(path) || isMentioned(path);
  const matter = sources.filter(({ path }) => mayBeLoaded(path)).map(({ path }) => INSTALLED.exec(path)?.[0] ?? path);
  const shorten = shortener(trees.found);
  const byWorker = justClaimed ? changes : [];
  const removed = byWorker.filter(({ path, hash }) => !hash && !isProductFile(path) && !outputs.includes(path));
  const isProduct = (path: string): boolean => path.endsWith("/") && isProductFolder(bench.root, path.slice(0, -1));
  const switched = written.flatMap(({ path, from, hash }) =>
    from && hash && isListed(path) && isExecutable(from) !== isExecutable(hash)
      ? { path, executable: isExecutable(hash) }
      : [],
  );
  const isAside = (path: string): boolean => !isListed(path) && (isProductFile(path) || /(?:^|\/)\.[^/]+\//.test(path));
  const short = (files: Change[]): string[] => files.map(({ path }) => shorten(path));
  return {
    touched: [...new Set(written.flatMap(({ path }) => (isAside(path) ? [] : shorten(path))))].slice(0, MOST_TOUCHED),
    deleted: union(deleted, short(removed)).filter((path) => !isProduct(path) && !existsSync(join(bench.root, path))),
    modes: latest(modes, switched),
    unlisted: union(unlisted, short(byWorker)),
    loaded: union(loaded, matter.length > 20 ? matter.map(shorten) : matter),
  };
}

/** Names a file by the outermost folder that holds nothing of the snapshot. */
function shortener(tree: Tree): (path: string) => string {
  const listed = new Set(Object.keys(tree).flatMap(foldersOf));
  return (path) => {
    const folder = path.includes(" -> ") ? undefined : foldersOf(path).find((each) => !listed.has(each));
    return folder ? `${folder}/` : path;
  };
}

/** From the outermost in. */
function foldersOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === path ? [] : [...foldersOf(folder), folder];
}

function folderOf(bench: Workbench): string {
  return join(bench.stateDir, "stamps");
}
