import { promisify } from "node:util";
import { brotliDecompress, gunzip, inflate, inflateRaw } from "node:zlib";
import { errorCode } from "../../protocol/fault.ts";
import { tooLarge, Unreadable } from "./unavailable.ts";

/** The limit holds on the wire and again after decompression. */
export async function readBody(
  body: AsyncIterable<Buffer>,
  contentEncoding: string,
  maxBytes: number,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes) throw tooLarge(maxBytes);
    chunks.push(chunk);
  }
  const codings = (contentEncoding.toLowerCase().match(/[\w-]+/g) ?? []).filter(
    (name) => !/^(?:identity|none|utf-8)$/.test(name),
  );
  if (codings.length > 2) throw new Unreadable("it is compressed over and over. Download it and give the file.");
  let bytes: Buffer = Buffer.concat(chunks);
  for (const coding of codings.reverse()) bytes = await decompress(bytes, coding, maxBytes);
  return bytes;
}

export async function decompress(bytes: Buffer, coding: string, maxBytes: number): Promise<Buffer> {
  // Servers disagree on whether "deflate" has a zlib header.
  const deflate = ((bytes[0] ?? 0) & 0x0f) === 8 ? inflate : inflateRaw;
  const method = new Map([
    ["gzip", gunzip],
    ["x-gzip", gunzip],
    ["br", brotliDecompress as typeof gunzip],
    ["deflate", deflate],
  ]).get(coding);
  if (!method)
    throw new Unreadable(`it is compressed with ${coding}, which cannot be read. Download it and give the file.`);
  try {
    return await promisify(method)(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if (errorCode(error) === "ERR_BUFFER_TOO_LARGE") throw tooLarge(maxBytes);
    throw new Unreadable("its compressed data is damaged. Get a new copy.");
  }
}
