/** What each Unicode class holds of the characters in `PLAIN`. */
const IN_PLAIN_TEXT: Record<string, string> = { L: "A-Za-z", Lu: "A-Z", Ll: "a-z", N: "0-9", M: "", Cf: "" };
const CLASS = /\\p\{(?:(L[ul]?|N|M|Cf)|sc=(?:Han|Hira|Kana|Thai|Laoo|Khmr|Mymr))\}/g;
/** ASCII, and the dashes, quotes, bullets, arrows and signs that English is typeset with. */
const BEYOND_PLAIN = /[^\0-\x7f\xa0§°±·×\u2010-\u2027\u2190-\u22ff]/;

/**
 * Gives the pattern to use on a text. A class of all the world's letters takes a millisecond to compile, each time that
 * it is written, so a plain text gets a pattern that matches the same with small classes. Write each `\p` in brackets.
 */
export function letterPattern(source: string, flags: "u" | "gu"): (text: string) => RegExp {
  let full: RegExp | undefined;
  let plain: RegExp | undefined;
  return (text) => {
    if (BEYOND_PLAIN.test(text)) {
      full ??= new RegExp(source, flags);
      return full;
    }
    plain ??= new RegExp(
      source.replace(CLASS, (_, name = "") => IN_PLAIN_TEXT[name] ?? ""),
      flags,
    );
    return plain;
  };
}
