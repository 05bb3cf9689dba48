/** Decoding shrinks text at most this much: a UTF-16 CRLF becomes one byte. */
const MOST_SHRINKING = 4;

/** Stops once the text is sure to be over `limit`, so that the limit's own check refuses it and no cut text passes. */
export async function readStdin(limit: number): Promise<Buffer> {
  if (process.stdin.isTTY) process.stderr.write("Type or paste the text, then press Ctrl-D on a line of its own.\n");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_SHRINKING * (limit + 1)) break;
  }
  return Buffer.concat(chunks);
}
