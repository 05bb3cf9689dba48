/** Past every default limit, so that the limit's own message refuses what is longer. */
const MOST_BYTES = 64 * 1024 ** 2;

export async function readStdin(): Promise<Buffer> {
  if (process.stdin.isTTY) process.stderr.write("Type or paste the text, then press Ctrl-D on a line of its own.\n");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_BYTES) break;
  }
  return Buffer.concat(chunks);
}
