import { writeSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { DISK_FULL, EXIT, errorCode, Fault, isDiskFull } from "../protocol/fault.ts";
import { jsonDocument } from "../protocol/text.ts";

const NO_ACCESS = "Check that you may read and write there, then try again.";
const IN_THE_WAY = "A file stands where a folder is needed. Move it and try again.";
const REMEDIES: Record<string, string> = {
  EROFS:
    "That file system is read-only. Work in a folder that you can write to. A host's sandbox writes only below where the host was started, so start it in the project's root.",
  EACCES: NO_ACCESS,
  EPERM: NO_ACCESS,
  ENOTDIR: IN_THE_WAY,
  EEXIST: IN_THE_WAY,
};

/** Data goes to stdout: the document with --json, else the text. */
export function print(options: { json?: boolean }, document: unknown, text: string): void {
  write("stdout", options.json ? jsonDocument(document) : `${text.trimEnd()}\n`);
}

export function notify(lines: string[]): void {
  for (const line of lines) write("stderr", `${printable(line)}\n`);
}

/** As `notify`, through the stream that a spinner or a prompt writes to. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Writes to the descriptor itself where it can: setting up Node's stream is a tenth of a command's time. */
function write(stream: "stdout" | "stderr", text: string): void {
  let rest = Buffer.from(text);
  try {
    // A Windows console needs the stream, to get its text as UTF-16.
    while (rest.length > 0 && process.platform !== "win32")
      rest = rest.subarray(writeSync(stream === "stdout" ? 1 : 2, rest));
  } catch (error) {
    // A reader that has seen enough, such as `head`, or a terminal that has closed, is no error.
    if (errorCode(error) === "EPIPE" || errorCode(error) === "EIO") return;
    if (errorCode(error) !== "EAGAIN") throw error;
  }
  if (rest.length > 0) process[stream].write(rest);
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
  const remedy = isDiskFull(error) ? DISK_FULL : REMEDIES[errorCode(error) ?? ""];
  if (remedy) return `${(error as Error).message}. ${remedy}`;
  return `cs-scientist hit a fault of its own; the session is as its journal left it.\n${(error as Error)?.stack ?? error}`;
}

/** Models write some of what is shown, and must not be able to move the cursor or retitle the window. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}
