import { hash } from "node:crypto";

/** SHA-256, blind to CRLF so that a checkout with other line endings hashes the same. */
export function hashOf(content: string | Uint8Array): string {
  if (typeof content === "string") return hash("sha256", content.replaceAll("\r\n", "\n"));
  const bytes = Buffer.isBuffer(content) ? content : Buffer.from(content);
  const plain = bytes.includes("\r\n")
    ? Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1")
    : bytes;
  return hash("sha256", plain);
}

export function shortHash(content: string | Uint8Array): string {
  return hashOf(content).slice(0, 16);
}
