import { fstatSync, readSync } from "node:fs";
import { errorCode } from "../protocol/fault.ts";

/** Decoding shrinks text at most this much: a UTF-16 CRLF becomes one byte. */
const MOST_SHRINKING = 4;
const CHUNK_BYTES = 64 * 1024;

/** Stops once the text is sure to be over `limit`, so that the limit's own check refuses it and no cut text passes. */
export async function readStdin(limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stdinChunks()) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_SHRINKING * (limit + 1)) break;
  }
  return Buffer.concat(chunks);
}

/** Reads the descriptor itself where it can: setting up Node's stream is a tenth of a command's time. */
async function* stdinChunks(): AsyncGenerator<Buffer> {
  if (process.platform !== "win32" && !fstatSync(0).isCharacterDevice()) {
    try {
      for (;;) {
        const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
        const size = readSync(0, buffer);
        if (size === 0) return;
        // A copy, or a writer that sends a byte at a time would have a whole buffer held for each.
        yield Buffer.from(buffer.subarray(0, size));
      }
    } catch (error) {
      if (errorCode(error) !== "EAGAIN" && errorCode(error) !== "EISDIR") throw error;
    }
  }
  if (process.stdin.isTTY) process.stderr.write("Type or paste the text, then press Ctrl-D on a line of its own.\n");
  yield* process.stdin;
}
