import { closeSync, openSync, readSync, statSync } from "node:fs";
import { errorCode } from "../protocol/fault.ts";

/** Reads one byte past the limit at most: enough to refuse a file of any size. Null if it is no regular file. */
export function readUpTo(path: string, limit: number): Buffer | null {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return null;
    const buffer = Buffer.alloc(Math.min(stats.size, limit + 1));
    const descriptor = openSync(path, "r");
    try {
      return buffer.subarray(0, readSync(descriptor, buffer));
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"].includes(errorCode(error) ?? ""))
      return null;
    throw error;
  }
}
