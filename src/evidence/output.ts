import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const EXCERPT_BYTES = 32 * 1024;

const cutMark = (bytes: number): string => `\n[... ${bytes} bytes cut ...]\n`;

/** The text itself up to 32 KB; beyond that, its head and tail with the cut marked. */
export function excerpt(text: string): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= EXCERPT_BYTES) return text;
  const startOfCharacter = (at: number): number => (((bytes[at] ?? 0) & 0xc0) === 0x80 ? startOfCharacter(at - 1) : at);
  const head = startOfCharacter(EXCERPT_BYTES / 2);
  const tail = startOfCharacter(bytes.length - EXCERPT_BYTES / 2);
  return bytes.toString("utf8", 0, head) + cutMark(tail - head) + bytes.toString("utf8", tail);
}

export interface Output {
  write(chunk: Buffer): void;
  /** Says whether anything was cut. Throws if the file could not be written. */
  close(): boolean;
}

/** A file that keeps the first and last halves of `maxBytes`, since runners print their verdict last. */
export function openOutput(path: string, maxBytes: number): Output {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "w");
  const tailLimit = Math.floor(maxBytes / 2);
  const tail: Buffer[] = [];
  let room = maxBytes - tailLimit;
  let tailBytes = 0;
  let total = 0;
  let failure: unknown;
  return {
    write(chunk) {
      total += chunk.length;
      const head = chunk.subarray(0, room);
      room -= head.length;
      try {
        if (head.length > 0) writeFileSync(file, head);
      } catch (error) {
        // Thrown from a stream's listener, it would end this process.
        failure ??= error;
      }
      if (head.length === chunk.length) return;
      tail.push(chunk.subarray(head.length));
      tailBytes += chunk.length - head.length;
      while (tail[0] && tailBytes - tail[0].length >= tailLimit) tailBytes -= tail.shift()?.length ?? 0;
    },
    close() {
      try {
        if (failure) throw failure;
        if (total > maxBytes) writeFileSync(file, cutMark(total - maxBytes));
        writeFileSync(file, Buffer.concat(tail).subarray(Math.max(0, tailBytes - tailLimit)));
        return total > maxBytes;
      } finally {
        closeSync(file);
      }
    },
  };
}
