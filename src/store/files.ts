import {
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "../protocol/fault.ts";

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
  try {
    return JSON.parse(readFileSync(path, "utf8")) as T;
  } catch {
    return null;
  }
}

/** Readers see the old content or the new, never a part. */
export function writeWhole(path: string, content: string | Uint8Array, { durable = false } = {}): void {
  if (!existsSync(dirname(path))) mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  try {
    if (durable) writeSynced(draft, content, "w");
    else writeFileSync(draft, content);
    renameSync(draft, path);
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

export function writeSynced(path: string, content: string | Uint8Array, flag: "w" | "a"): void {
  const descriptor = openSync(path, flag);
  try {
    writeFileSync(descriptor, content);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Changes whenever the file does, without reading it: no program can set a file's change time back. */
export function signature(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : "absent";
}
