// The one rule for what is masked, and how a mask is spelled.
import { isUtf8 } from "node:buffer";
import { shortHash } from "../../protocol/hash.ts";
import type { Known } from "./known.ts";
import { looksLikeSetting, looksRandom } from "./looks.ts";
import { assignedName, mayBeSecretName } from "./names.ts";
import { type Span, shapedSecrets } from "./shapes.ts";

/** Needs no escape in JSON, XML, YAML or TAP, so a report that is masked still parses. */
export const MASK_WORD = "MASKED-SECRET";
const MASK = new RegExp(String.raw`${MASK_WORD}\([\w.-]*\)`, "g");
/** A colour code or an escaped line end ends in a letter, which would seem to be part of the word after it. */
const ESCAPE = /(?:\p{Cc}|\\u001b|\\x1b|#x1B)\[[\d;]*m|(?<!\\)\\{1,2}[nrt]|&#(?:1[03]|x[AD]);/gu;
/** What stands on each side of a part of a JSON key, also in a string, a diff or a comment. */
const KEY_START = /(?:^|[{,\n])[\s+#-]*\\*"[^"\n]*$/;
const KEY_END = /^[^"\n]*"\s*:\s*(?:[\\"\d[{-]|true|false|null)/;
/** The least of a value that counts, where a runner has shortened it with dots. */
const PIECE = 8;

export interface MaskOptions {
  /** False masks only the user's own values: for text in which a key may be an example. */
  shapes?: boolean;
  /** Whether a value that only has the form of a secret may stay. */
  spare?(value: string): boolean;
}

export function maskText(text: string, known: Known, options?: MaskOptions): string {
  return maskedPart(text, secretSpans(text, known, options), 0, text.length);
}

/** Gives the same bytes back if they hold no secret, and else changes nothing but the secrets. */
export function maskBytes(content: Uint8Array, known: Known, options?: MaskOptions): Uint8Array {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  const narrow = isUtf8(bytes) ? "utf8" : "latin1";
  for (const encoding of bytes.includes(0) ? (["utf16le", narrow] as const) : ([narrow] as const)) {
    const text = bytes.toString(encoding);
    const masked = maskText(text, known, options);
    if (masked !== text) return Buffer.from(masked, encoding);
  }
  return content;
}

/** In order, and none overlaps another. */
export function secretSpans(text: string, known: Known, { shapes = true, spare }: MaskOptions = {}): Span[] {
  if (known.size === 0 && !shapes) return [];
  const blank = (found: string): string => " ".repeat(found.length);
  const plain = text.replace(ESCAPE, blank).replace(MASK, blank);
  const shaped = (shapes ? shapedSecrets(plain) : []).flatMap((span) => {
    const value = text.slice(span.from, span.to);
    if (spare?.(value)) return [];
    // Two tests that differ only in a token keep two names. A hash would help to guess a short value.
    return value.length >= 20 ? { ...span, name: `${span.name}.${shortHash(value).slice(0, 4)}` } : span;
  });
  const own = [...known].flatMap(([value, name]) =>
    placesOf(value, text, plain).flatMap((place) => (isFieldName(value, plain, place) ? [] : { ...place, name })),
  );
  const spans: Span[] = [];
  for (const span of [...own, ...shaped].sort((a, b) => a.from - b.from)) {
    const last = spans.at(-1);
    if (last && span.from < last.to) last.to = Math.max(last.to, span.to);
    else spans.push(span);
  }
  return spans;
}

/** A part of the text. A secret that reaches into it from outside is masked too. */
export function maskedPart(text: string, spans: Span[], from: number, to: number): string {
  let [masked, at] = ["", from];
  for (const span of spans.filter((each) => each.to > from && each.from < to)) {
    masked += `${text.slice(at, span.from)}${MASK_WORD}(${span.name})`;
    at = span.to;
  }
  return masked + text.slice(at, to);
}

/** A JSON key is the data's structure, whatever password it happens to equal. A token that data is filed under is not. */
function isFieldName(value: string, text: string, { from, to }: Omit<Span, "name">): boolean {
  return (
    KEY_END.test(text.slice(to, to + 80)) &&
    KEY_START.test(text.slice(Math.max(0, from - 120), from)) &&
    looksLikeSetting(value)
  );
}

/** After a secret's name, or between a user and a host. */
function standsAsSecret(before: string, after: string): boolean {
  if (after.startsWith("@") && /\w[:/]$/.test(before)) return true;
  return mayBeSecretName(assignedName(before)) && !/^[\w/-]|^\.\w/.test(after);
}

/** The more a value is like a word, the more must speak for its being meant as the secret. */
function placesOf(value: string, text: string, plain: string): Omit<Span, "name">[] {
  const around = ({ from, to }: Omit<Span, "name">): [string, string] => [
    plain.slice(Math.max(0, from - 40), from),
    plain.slice(to, to + 2),
  ];
  if (/^(?:[A-Za-z][a-z]{0,6}|[A-Z]{1,7}|[\d.]{1,11})$/.test(value)) {
    return occurrences(plain, value).filter((place) => standsAsSecret(...around(place)));
  }
  if (/^[A-Za-z][a-z]*(?:[-_.][a-z]+){0,2}\d{0,2}$/.test(value) && value.length < 16) {
    return occurrences(plain, value).filter((place) => {
      const [before, after] = around(place);
      return (!/[\w/\\-]$/.test(before) && !/^[\w/-]|^\.\w/.test(after)) || standsAsSecret(before, after);
    });
  }
  const whole = spellingsOf(value).flatMap((spelling) => occurrences(text, spelling));
  // A short run of hexadecimal digits can be part of any hash.
  if (/^[0-9a-f]{1,15}$/.test(value)) return whole.filter((place) => !/\w\n|\n\w/.test(around(place).join("\n")));
  return [...whole, ...(value.length >= 2 * PIECE && looksRandom(value) ? shortened(value, text) : [])];
}

/** As JSON, TAP, XML, a URL and base64 spell it, and as its bytes read when taken one by one. */
function spellingsOf(value: string): string[] {
  const json = (text: string): string => JSON.stringify(text).slice(1, -1);
  const xml = value.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const bytes = Buffer.from(value);
  return [
    ...new Set([
      value,
      json(value),
      json(json(value)),
      value.replace(/[\\#]/g, "\\$&"),
      xml,
      xml.replaceAll('"', "&quot;"),
      encodeURIComponent(bytes.toString()),
      bytes.toString("base64").replace(/=+$/, ""),
      bytes.toString("latin1"),
    ]),
  ];
}

/** pytest shows a long string as its two ends. */
function shortened(value: string, text: string): Omit<Span, "name">[] {
  const heads = occurrences(text, value.slice(0, PIECE)).flatMap(({ from, to }) => {
    let end = to;
    while (end - from < value.length && text[end] === value[end - from]) end++;
    return text.startsWith("...", end) ? { from, to: end } : [];
  });
  const tails = occurrences(text, value.slice(-PIECE)).flatMap(({ from, to }) => {
    let start = from;
    while (to - start < value.length && text[start - 1] === value.at(start - to - 1)) start--;
    return text.endsWith("...", start) ? { from: start, to } : [];
  });
  return [...heads, ...tails];
}

function occurrences(text: string, value: string): Omit<Span, "name">[] {
  const places = [];
  for (let from = text.indexOf(value); from >= 0; from = text.indexOf(value, from + value.length))
    places.push({ from, to: from + value.length });
  return places;
}
