import { renameSync } from "node:fs";
import { retryifySync } from "stubborn-utils";
import { errorCode } from "./fault.ts";

const HELD = ["EPERM", "EACCES", "EBUSY"];
const PATIENCE_MS = 5000;

/** Windows refuses a rename while any reader, virus scanner or indexer has either file open, so it is tried again. */
export function rename(from: string, to: string): void {
  const isRetriable = (error: unknown): boolean => HELD.includes(errorCode(error) ?? "");
  retryifySync(renameSync, { isRetriable })({ timeout: PATIENCE_MS })(from, to);
}
