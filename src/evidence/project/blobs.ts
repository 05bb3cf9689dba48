import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { decodeText, looksBinary } from "../../protocol/text.ts";
import { readObjects } from "./git.ts";
import { holdsPrivateKey } from "./secrets.ts";

export const MAX_TEXT_BYTES = 1024 * 1024;

/** Where the project is, seen from the blob folder, and git's ids for content that it holds with CRLF. */
export interface Origin {
  root: string;
  aliases: Record<string, string>;
}

/** Git's id for this content, so that whatever git holds can be fetched from there and needs no copy. */
export function objectId(bytes: Buffer): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

export function withLf(bytes: Buffer): Buffer {
  if (!bytes.includes("\r\n") || bytes.includes(0)) return bytes;
  return Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1");
}

/** Null for content that is neither stored nor shown. */
function textOf(bytes: Buffer): string | null {
  if (bytes.length > MAX_TEXT_BYTES) return null;
  const text = decodeText(bytes);
  return looksBinary(text) || holdsPrivateKey(text) ? null : text;
}

export function storeBlob(blobDir: string, hash: string, bytes: Buffer): void {
  if (!existsSync(join(blobDir, hash)) && textOf(bytes) !== null) writeIn(blobDir, hash, bytes);
}

export function writeIn(blobDir: string, name: string, content: string | Buffer): void {
  const draft = join(blobDir, `${process.pid}.tmp`);
  mkdirSync(blobDir, { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, join(blobDir, name));
}

/** For files that the next snapshot writes again: one that is damaged reads as absent. */
export function readNote<T>(blobDir: string, name: string): T | null {
  try {
    return JSON.parse(readFileSync(join(blobDir, name), "utf8")) as T;
  } catch {
    return null;
  }
}

/** The text of each hash that has any, asking git once for all that were not stored. */
export async function readBlobs(blobDir: string, hashes: (string | undefined)[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const take = (hash: string, bytes: Buffer | undefined): void => {
    const text = bytes ? textOf(bytes) : null;
    if (text !== null) texts.set(hash, text);
  };
  const elsewhere: string[] = [];
  for (const hash of new Set(hashes)) {
    if (!hash || !/^[0-9a-f]{40}$/.test(hash)) continue;
    if (existsSync(join(blobDir, hash))) take(hash, readFileSync(join(blobDir, hash)));
    else elsewhere.push(hash);
  }
  const origin = elsewhere.length > 0 ? readNote<Origin>(blobDir, "origin.json") : null;
  if (!origin) return texts;
  const idOf = (hash: string): string => origin.aliases[hash] ?? hash;
  const objects = await readObjects(resolve(blobDir, origin.root), elsewhere.map(idOf));
  for (const hash of elsewhere) take(hash, objects.get(idOf(hash)));
  return texts;
}

/** Null for a file that is binary, huge, ignored or holds a key. */
export async function readBlob(blobDir: string, hash: string): Promise<string | null> {
  return (await readBlobs(blobDir, [hash])).get(hash) ?? null;
}
