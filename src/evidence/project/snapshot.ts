import { createHash } from "node:crypto";
import { createReadStream, existsSync, lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join, relative, sep } from "node:path";
import { errorCode } from "../../protocol/fault.ts";
import { MAX_TEXT_BYTES, type Origin, objectId, readNote, storeBlob, withLf, writeIn } from "./blobs.ts";
import { committedObjects } from "./git.ts";
import { listFiles } from "./list.ts";
import { isSecret, withoutCredentials } from "./secrets.ts";

/** Each file's path from the project's root, with forward slashes, and the hash of its content. */
export type Tree = Record<string, string>;
type Seen = Record<string, [signature: string, hash: string]>;

const STREAM_FROM_BYTES = 32 * MAX_TEXT_BYTES;
// A second write within one tick of the file system's clock leaves the times as they were.
const SETTLED_MS = 2500;
const OUT_OF_REACH = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP"];

/** The files as they are on disk. Git's view of what changed is not asked for: flags in its index can hide an edit. */
export async function snapshotTree(root: string, blobDir: string): Promise<Tree> {
  const settled = Date.now() - SETTLED_MS;
  const committed = await committedObjects(root);
  const earlier = readNote<Seen>(blobDir, "seen.json") ?? {};
  const aliases = readNote<Origin>(blobDir, "origin.json")?.aliases ?? {};
  const ownFolder = `${relative(root, blobDir).replaceAll(sep, "/")}/`;
  const seen: Seen = {};
  const entries: [string, string][] = [];

  const take = async (path: string, stats: Stats, mayStore: boolean): Promise<string> => {
    const file = join(root, path);
    if (stats.size > STREAM_FROM_BYTES) return hashOfStream(file);
    const bytes = stats.isFile() ? withoutCredentials(path, readFileSync(file)) : Buffer.from(readlinkSync(file));
    const plain = withLf(bytes);
    const hash = objectId(plain);
    if (committed.has(hash)) return hash;
    const asItIs = plain === bytes ? hash : objectId(bytes);
    if (committed.has(asItIs)) aliases[hash] = asItIs;
    else if (mayStore) storeBlob(blobDir, hash, plain);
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
      entries.push([path, hash]);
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
  writeIn(blobDir, "origin.json", JSON.stringify({ root: relative(blobDir, root), aliases } satisfies Origin));
  writeIn(blobDir, "seen.json", JSON.stringify(seen));
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

async function hashOfStream(file: string): Promise<string> {
  const hash = createHash("sha1");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return hash.digest("hex");
}
