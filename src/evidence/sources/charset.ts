import { isAscii, isUtf8 } from "node:buffer";
import { decodeText, encodingOf, hasUnknownEncoding, looksBinary } from "../../protocol/text.ts";
import { Unreadable } from "./unavailable.ts";

// biome-ignore lint/suspicious/noControlCharactersInRegex: saved terminal output has them
const COLOUR_CODE = /\x1b\[[\d;]*[mK]/g;

/** A stray NUL counts like any other control character: the text around it can still be quoted. */
function isBinary(text: string): boolean {
  return looksBinary(text.slice(0, 2 ** 16).replaceAll("\0", "\x01"));
}

function declaredEncodings(bytes: Buffer, contentType: string | null): string[] {
  const head = bytes.toString("latin1", 0, 8192);
  return [
    contentType?.match(/charset\s*=\s*["']?([\w.:-]+)/i),
    head.match(/<meta\b[^>]*?charset\s*=\s*["']?([\w.:-]+)/i),
    head.match(/^<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)/),
  ].flatMap((match) => {
    try {
      return match ? [new TextDecoder(match[1]).encoding] : [];
    } catch {
      return [];
    }
  });
}

function decode(bytes: Buffer, contentType: string | null): string {
  if (encodingOf(bytes).startsWith("utf-16")) return decodeText(bytes);
  const declared = declaredEncodings(bytes, contentType);
  // Labels are often wrong, while legacy text beyond ASCII is almost never valid UTF-8.
  if (isUtf8(bytes) && !isAscii(bytes) && !/charset\W+utf-16/i.test(contentType ?? "")) return decodeText(bytes);
  // A label that was legible as ASCII inside the document cannot be right about UTF-16.
  const legacy = declared.find(
    (name) =>
      !["utf-8", "windows-1252"].includes(name) && (!name.startsWith("utf-16") || /utf-16/i.test(contentType ?? "")),
  );
  if (legacy) return new TextDecoder(legacy).decode(bytes);
  if (isAscii(bytes)) return decodeText(bytes);
  // One stray byte or a cut at the end must not turn all the other accents to noise.
  const asUtf8 = new TextDecoder().decode(bytes);
  const broken = asUtf8.match(/\ufffd+/g)?.length ?? 0;
  if ((asUtf8.match(/[^\p{ASCII}\ufffd]/gu)?.length ?? 0) > 2 * broken) return asUtf8;
  const text = decodeText(bytes);
  if (!isBinary(text) && hasUnknownEncoding(bytes))
    throw new Unreadable("it does not say which character encoding it uses. Save it as UTF-8 and give that file.");
  return text;
}

export function decodeDocument(bytes: Buffer, contentType: string | null): string {
  const text = decode(bytes, contentType).replace(/\r\n?/g, "\n").replace(COLOUR_CODE, "");
  if (isBinary(text)) throw new Unreadable("it is a binary file. Convert it to PDF, HTML, Markdown or text.");
  return text;
}
