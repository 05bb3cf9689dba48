import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { type Known, knownSecrets } from "./secrets/known.ts";
import { maskedPart, secretSpans } from "./secrets/mask.ts";

const EXCERPT_BYTES = 32 * 1024;
/** Searched on both sides of what is written, so that a secret is found though a cut or a line end runs through it. */
const MARGIN = 8 * 1024;
const WRITE_MS = 100;

const cutMark = (bytes: number): string => `\n[... ${bytes} bytes cut ...]\n`;

/** The text itself up to `most` bytes; beyond that, its head and tail with the cut marked. */
export function excerpt(text: string, most = EXCERPT_BYTES): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= most) return text;
  const startOfCharacter = (at: number): number => (((bytes[at] ?? 0) & 0xc0) === 0x80 ? startOfCharacter(at - 1) : at);
  const head = startOfCharacter(Math.floor(most / 2));
  const tail = startOfCharacter(bytes.length - Math.floor(most / 2));
  return bytes.toString("utf8", 0, head) + cutMark(tail - head) + bytes.toString("utf8", tail);
}

export interface Output {
  write(chunk: Buffer): void;
  /** Says whether anything was cut. Throws if the file could not be written. */
  close(): boolean;
}

/**
 * A file that keeps the first and last halves of `maxBytes`, since runners print their verdict last. It never holds a
 * secret: a line is written only once it is whole and masked.
 */
export function openOutput(path: string, maxBytes: number, known: Known = knownSecrets(projectOf(path))): Output {
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  const file = openSync(path, "wx");
  const tailLimit = Math.floor(maxBytes / 2);
  const headLimit = maxBytes - tailLimit;
  const tail: Buffer[] = [];
  // One character for each byte. `head` is the output from byte `start` on, and the file has it up to `written`.
  let head = "";
  let [start, written, tailBytes, total] = [0, 0, 0, 0];
  let timer: NodeJS.Timeout | undefined;
  let failure: unknown;

  const put = (text: string, from: number, to: number): void => {
    if (to > from) writeFileSync(file, maskedPart(text, secretSpans(text, known), from, to), "latin1");
  };
  const putWholeLines = (): void => {
    timer = undefined;
    const end = head.lastIndexOf("\n", headLimit - start - 1) + 1;
    if (start + end <= written) return;
    try {
      put(head.slice(0, end), written - start, end);
    } catch (error) {
      // Thrown from a timer, it would end this process.
      failure ??= error;
    }
    written = start + end;
    head = head.slice(Math.max(0, end - MARGIN));
    start = Math.max(start, written - MARGIN);
  };
  return {
    write(chunk) {
      const room = Math.max(0, headLimit + MARGIN - total);
      total += chunk.length;
      if (room > 0) {
        head += chunk.toString("latin1", 0, room);
        timer ??= setTimeout(putWholeLines, WRITE_MS);
      }
      if (room >= chunk.length) return;
      tail.push(chunk.subarray(room));
      tailBytes += chunk.length - room;
      while (tail[0] && tailBytes - tail[0].length >= tailLimit + MARGIN) tailBytes -= tail.shift()?.length ?? 0;
    },
    close() {
      clearTimeout(timer);
      try {
        if (failure) throw failure;
        const last = Buffer.concat(tail).toString("latin1");
        const rest = start + head.length + last.length === total ? head + last : last;
        if (total <= maxBytes) put(rest, written - start, rest.length);
        else {
          put(head, written - start, headLimit - start);
          writeFileSync(file, cutMark(total - maxBytes));
          put(rest, rest.length - tailLimit, rest.length);
        }
        return total > maxBytes;
      } finally {
        closeSync(file);
      }
    },
  };
}

/** The project whose session the file belongs to, else the working folder. */
function projectOf(path: string): string {
  const at = path.lastIndexOf(`${sep}${SESSIONS_FOLDER}${sep}`);
  return at < 0 ? process.cwd() : path.slice(0, at);
}
