import { createHash } from "node:crypto";
import { createReadStream, existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, type Stats } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { errorCode } from "../../protocol/fault.ts";
import { MAX_TEXT_BYTES, type Origin, objectId, readNote, storeBlob, withLf, writeIn } from "./blobs.ts";
import { committedFiles } from "./git.ts";
import { listFiles, NEVER_LISTED } from "./list.ts";
import { isSecret, withoutCredentials } from "./secrets.ts";

/** Each file's path from the project's root, with forward slashes, and the hash of its content. */
export type Tree = Record<string, string>;
type Seen = Record<string, [signature: string, hash: string]>;

interface SnapshotOptions {
  /** Files to take even if they are ignored or look like products. */
  include?: string[];
  /** An earlier snapshot. A file of it that has since been ignored is not gone. */
  earlier?: Tree | undefined;
  /** The blob folder that travels with the session. */
  shared?: string;
}

const MAX_COPY_BYTES = 8 * MAX_TEXT_BYTES;
const STREAM_FROM_BYTES = 32 * MAX_TEXT_BYTES;
// A second write within one tick of the file system's clock leaves the times as they were.
const SETTLED_MS = 2500;
const OUT_OF_REACH = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP"];

/**
 * The files as they are on disk. Git's view of what changed is not asked for: flags in its index can hide an edit.
 * `blobDir` gets a copy of whatever is not committed, so it must lie where nobody will commit it.
 */
export async function snapshotTree(root: string, blobDir: string, options: SnapshotOptions = {}): Promise<Tree> {
  const { include = [], shared } = options;
  const settled = Date.now() - SETTLED_MS;
  const committed = new Set(Object.values(await committedFiles(root)));
  const earlier = readNote<Seen>(blobDir, "seen.json") ?? {};
  const aliasesIn = (folder?: string): Origin["aliases"] | undefined =>
    folder ? readNote<Origin>(folder, "origin.json")?.aliases : undefined;
  const aliases = { ...aliasesIn(shared), ...aliasesIn(blobDir) };
  const ownFolder = `${relative(root, blobDir).replaceAll(sep, "/")}/`;
  const seen: Seen = {};
  const entries = new Map<string, string>();

  const take = async (path: string, stats: Stats, mayStore: boolean): Promise<string> => {
    const file = join(root, path);
    if (stats.size > STREAM_FROM_BYTES) return hashOfStream(file);
    const bytes = stats.isFile() ? withoutCredentials(path, readFileSync(file)) : Buffer.from(readlinkSync(file));
    const plain = withLf(bytes);
    const hash = objectId(plain);
    if (stats.isSymbolicLink()) writeIn(blobDir, linkNote(hash), "");
    if (committed.has(hash)) return hash;
    const asItIs = plain === bytes ? hash : objectId(bytes);
    if (committed.has(asItIs)) aliases[hash] = asItIs;
    else if (mayStore && bytes.length <= MAX_COPY_BYTES) storeBlob(blobDir, hash, bytes);
    return hash;
  };

  const add = async (path: string, mayStore: boolean): Promise<void> => {
    if (isSecret(path) || path.startsWith(ownFolder)) return;
    try {
      const stats = lstatSync(join(root, path));
      // Git lists a submodule or a nested repository as one entry.
      if (stats.isDirectory() && existsSync(join(root, path, ".git"))) await addFolder(`${path}/`);
      if (!stats.isFile() && !stats.isSymbolicLink()) return;
      const signature = `${stats.ino}:${stats.size}:${stats.ctimeMs}:${Number(mayStore)}`;
      const known = earlier[path];
      const hash = known?.[0] === signature ? known[1] : await take(path, stats, mayStore);
      if (stats.ctimeMs < settled) seen[path] = [signature, hash];
      entries.set(path, hash);
    } catch (error) {
      const failedAt = (error as NodeJS.ErrnoException).path;
      if (failedAt !== join(root, path) || !OUT_OF_REACH.includes(errorCode(error) ?? "")) throw error;
    }
  };

  const addFolder = async (folder: string): Promise<void> => {
    const { files, ignored } = await listFiles(join(root, folder));
    for (const path of files) if (path !== ".") await add(folder + path, true);
    for (const path of ignored) await add(folder + path, false);
  };

  await addFolder("");
  for (const path of include) if (liesIn(root, path)) await add(path, true);
  for (const path of Object.keys(options.earlier ?? {}))
    if (!entries.has(path) && liesIn(root, path)) await add(path, true);
  const origin: Origin = { root: relative(blobDir, root), aliases, shared: shared && relative(blobDir, shared) };
  writeIn(blobDir, "origin.json", JSON.stringify(origin));
  writeIn(blobDir, "seen.json", JSON.stringify(seen));
  return Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The name of the file that marks a blob as a link's target and not a file's content. */
export function linkNote(hash: string): string {
  return `${hash}.link.json`;
}

/** Whether the path is a project file that is reached through no link. */
function liesIn(root: string, path: string): boolean {
  const folder = dirname(join(root, path));
  if (NEVER_LISTED.test(path) || path.startsWith("../") || !existsSync(folder)) return false;
  return realpathSync(folder) === join(realpathSync(root), dirname(path));
}

async function hashOfStream(file: string): Promise<string> {
  const hash = createHash("sha1");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}
