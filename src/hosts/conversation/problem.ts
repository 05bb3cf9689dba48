import { DISK_FULL, Fault, isDiskFull } from "../../protocol/fault.ts";

/** An error, for the person. */
export function problemText(error: unknown): string {
  if (error instanceof Fault) return error.message;
  if (isDiskFull(error)) return DISK_FULL;
  return (
    `cs-scientist failed: ${error instanceof Error ? error.message : error}\n` +
    "Run `cs-scientist doctor` in a terminal. /cs-scientist pause hands this conversation back."
  );
}
