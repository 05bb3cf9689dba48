import {
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "../protocol/fault.ts";
import { orNull } from "../protocol/or-null.ts";
import { rename } from "../protocol/rename.ts";

export function readIfThere(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "EISDIR"].includes(errorCode(error) ?? "")) return null;
    throw error;
  }
}

/** For files that can be made again: one that is damaged reads as absent. */
export function readJsonIfSound<T>(path: string): T | null {
  return orNull(() => JSON.parse(readFileSync(path, "utf8")));
}

/**
 * Readers see the old content or the new, never a part. A file that is only written under a lock has one name for its
 * draft, so that the next try takes away what a crash left.
 */
export function writeWhole(path: string, content: string | Uint8Array, { durable = false, locked = false } = {}): void {
  if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
  // Commands in sandboxes of their own all have the same process id.
  const draft = `${path}.${locked ? "draft" : Math.floor(Math.random() * 2 ** 48)}.tmp`;
  try {
    // A draft's name can be foreseen, so a link there is never written through.
    if (lstatSync(draft, { throwIfNoEntry: false })) rmSync(draft);
    writeAndClose(openSync(draft, "wx"), content, durable);
    rename(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** For files that nothing names yet. Syncing them after all are written lets the disk commit them together. */
export function writeAllSynced(files: [path: string, content: Uint8Array][]): void {
  const descriptors: number[] = [];
  try {
    for (const [path, content] of files) {
      if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
      // What a crash left is replaced, and a link is never written through.
      if (lstatSync(path, { throwIfNoEntry: false })) rmSync(path, { recursive: true });
      const descriptor = openSync(path, "wx");
      descriptors.push(descriptor);
      writeFileSync(descriptor, content);
    }
    for (const descriptor of descriptors) fsyncSync(descriptor);
  } finally {
    for (const descriptor of descriptors) closeSync(descriptor);
  }
}

/** Appends and syncs, or takes back what it wrote: part of a journal line would be completed from the head, and count. */
export function appendWhole(path: string, content: string): void {
  const { size } = statSync(path);
  try {
    writeAndClose(openSync(path, "a"), content, true);
  } catch (error) {
    if (statSync(path).size > size) truncateSync(path, size);
    throw error;
  }
}

/** Changes whenever the file does, without reading it: no program can set a file's change time back. */
export function signature(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : "absent";
}

function writeAndClose(descriptor: number, content: string | Uint8Array, durable: boolean): void {
  try {
    writeFileSync(descriptor, content);
    if (durable) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
