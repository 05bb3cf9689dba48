import { isUtf8 } from "node:buffer";

type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

const UTF_8 = new TextDecoder();
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

export function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  // With no BOM, UTF-16 shows as zeros in every other byte.
  const head = bytes.subarray(0, 512);
  const zeros = (parity: number): number => head.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (bytes.length % 2 === 0 && head.includes(0)) {
    if (zeros(1) > head.length / 4 && zeros(0) === 0) return "utf-16le";
    if (zeros(0) > head.length / 4 && zeros(1) === 0) return "utf-16be";
  }
  return isUtf8(bytes) ? "utf-8" : "windows-1252";
}

/** Text as people save it, with no BOM and with LF line ends. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  // Some Node releases decode windows-1252 as Latin-1, which loses its quotes and dashes.
  const text =
    encoding === "windows-1252"
      ? Buffer.from(bytes)
          .toString("latin1")
          .replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80))
      : (encoding === "utf-8" ? UTF_8 : new TextDecoder(encoding)).decode(bytes);
  return text.replace(/\r\n?/g, "\n");
}

export function looksBinary(text: string): boolean {
  const controls = text.match(/[^\P{Cc}\t\n\v\f]/gu) ?? [];
  return text.includes("\0") || text.startsWith("%PDF-") || controls.length > Math.max(2, text.length / 25);
}

/** Western text has its accents one or two at a time; GBK, Shift JIS or KOI8 read as Western comes in long runs. */
export function hasUnknownEncoding(bytes: Uint8Array): boolean {
  return (
    encodingOf(bytes) === "windows-1252" && /[\xa1-\xff][\x80-\xff]{4}/.test(Buffer.from(bytes).toString("latin1"))
  );
}

export function oneLine(text: string, limit = Number.POSITIVE_INFINITY): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

/** One line of JSON that no tool will split: some treat U+2028, U+2029 and U+0085 as line ends. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u2028\u2029\u0085]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function jsonDocument(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** "a, b and 3 more" */
export function firstFew(names: readonly string[], most: number): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Text that a person must see in full: what a terminal would hide or reorder is spelled out. */
export function visible(text: string): string {
  return text.replace(/[^\P{Cc}\n]|\p{Cf}/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}

/** A code block that nothing in the text can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** One word of a POSIX shell, whatever the text holds. */
export function shellWord(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** For a field that a model filled in, which may hold anything. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}
