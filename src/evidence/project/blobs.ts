import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { orNull } from "../../protocol/or-null.ts";
import { rename } from "../../protocol/rename.ts";
import { decodeText, looksBinary } from "../../protocol/text.ts";
import { readObjects } from "./git.ts";
import { holdsPrivateKey } from "./secrets.ts";

export const MAX_TEXT_BYTES = 1024 * 1024;

/** Where else a blob folder's content may be. Paths start at that folder. */
export interface Origin {
  root: string;
  /** Git's ids for content that it holds with CRLF. */
  aliases: Record<string, string>;
  /** The blob folder that travels with the session. */
  shared?: string | undefined;
}

/** Git's id for this content, so that whatever git holds can be fetched from there and needs no copy. */
export function objectId(bytes: Buffer): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

export function withLf(bytes: Buffer): Buffer {
  if (!bytes.includes("\r\n") || bytes.includes(0)) return bytes;
  return Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

/** Null for content that is never shown. */
function textOf(bytes: Buffer): string | null {
  if (bytes.length > MAX_TEXT_BYTES) return null;
  const text = decodeText(bytes);
  return looksBinary(text) || holdsPrivateKey(text) ? null : text;
}

export function storeBlob(blobDir: string, hash: string, bytes: Buffer): void {
  if (!existsSync(join(blobDir, hash)) && !holdsPrivateKey(bytes.toString("latin1"))) writeIn(blobDir, hash, bytes);
}

export function writeIn(blobDir: string, name: string, content: string | Buffer): void {
  const draft = join(blobDir, `${process.pid}.tmp`);
  mkdirSync(blobDir, { recursive: true, mode: 0o700 });
  writeFileSync(draft, content);
  rename(draft, join(blobDir, name));
}

/** For files that the next snapshot writes again: one that is damaged reads as absent. */
export function readNote<T>(blobDir: string, name: string): T | null {
  return orNull(() => JSON.parse(readFileSync(join(blobDir, name), "utf8")));
}

/** The content of each hash that has any, asking git once for all that were not stored. */
export async function readBytes(blobDir: string, hashes: (string | null | undefined)[]): Promise<Map<string, Buffer>> {
  const origin = readNote<Origin>(blobDir, "origin.json");
  const folders = origin?.shared ? [blobDir, resolve(blobDir, origin.shared)] : [blobDir];
  const contents = new Map<string, Buffer>();
  const elsewhere: string[] = [];
  for (const hash of new Set(hashes)) {
    if (!hash || !/^[0-9a-f]{40}$/.test(hash)) continue;
    const file = folders.map((folder) => join(folder, hash)).find(existsSync);
    if (file) contents.set(hash, readFileSync(file));
    else elsewhere.push(hash);
  }
  if (!origin || elsewhere.length === 0) return contents;
  const idOf = (hash: string): string => origin.aliases[hash] ?? hash;
  const objects = await readObjects(resolve(blobDir, origin.root), elsewhere.map(idOf));
  for (const hash of elsewhere) {
    const bytes = objects.get(idOf(hash));
    if (bytes) contents.set(hash, bytes);
  }
  return contents;
}

/** The text of each hash that has any. */
export async function readBlobs(blobDir: string, hashes: (string | null | undefined)[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const [hash, bytes] of await readBytes(blobDir, hashes)) {
    const text = textOf(bytes);
    if (text !== null) texts.set(hash, text);
  }
  return texts;
}

/** Null for a file that is binary, huge, ignored or holds a key. */
export async function readBlob(blobDir: string, hash: string): Promise<string | null> {
  return (await readBlobs(blobDir, [hash])).get(hash) ?? null;
}

/** Copies these texts to the folder that travels with the session, so that the work can go on in another place. */
export async function shareBlobs(
  blobDir: string,
  hashes: (string | null)[],
  mayTravel: (bytes: Buffer) => boolean,
): Promise<void> {
  const origin = readNote<Origin>(blobDir, "origin.json");
  if (!origin?.shared) return;
  const shared = resolve(blobDir, origin.shared);
  const root = relative(shared, resolve(blobDir, origin.root));
  writeIn(shared, "origin.json", JSON.stringify({ root, aliases: origin.aliases } satisfies Origin));
  const wanted = hashes.filter((hash) => hash && existsSync(join(blobDir, hash)) && !existsSync(join(shared, hash)));
  for (const [hash, bytes] of await readBytes(blobDir, wanted)) {
    if (textOf(bytes) !== null && mayTravel(bytes)) writeIn(shared, hash, bytes);
  }
}
