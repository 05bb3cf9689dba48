import { EXIT, errorCode, Fault } from "../protocol/fault.ts";
import { jsonDocument } from "../protocol/text.ts";

const NO_ACCESS = "Check that you may read and write there, then try again.";
const IN_THE_WAY = "A file stands where a folder is needed. Move it and try again.";
const REMEDIES: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space and try again; nothing accepted is lost.",
  EROFS: "That file system is read-only. Work in a folder that you can write to.",
  EACCES: NO_ACCESS,
  EPERM: NO_ACCESS,
  ENOTDIR: IN_THE_WAY,
  EEXIST: IN_THE_WAY,
};

/** Data goes to stdout: the document with --json, else the text. */
export function print(options: { json?: boolean }, document: unknown, text: string): void {
  // A reader that has seen enough, such as `head`, is no error.
  process.stdout.once("error", () => undefined);
  process.stdout.write(options.json ? jsonDocument(document) : `${text.trimEnd()}\n`);
}

export function notify(lines: string[]): void {
  for (const line of lines) process.stderr.write(`${line}\n`);
}

/** Says what went wrong, and returns the exit code. */
export function reportError(error: unknown, json: boolean): number {
  const message = errorText(error);
  notify([message]);
  if (json) print({ json }, { error: message }, "");
  return error instanceof Fault ? error.exitCode : EXIT.refused;
}

function errorText(error: unknown): string {
  if (error instanceof Fault) return error.message;
  const remedy = REMEDIES[errorCode(error) ?? ""];
  if (remedy) return `${(error as Error).message}. ${remedy}`;
  return `cs-scientist hit a fault of its own; the session is as its journal left it.\n${(error as Error)?.stack ?? error}`;
}
