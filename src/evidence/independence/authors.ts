import { wordsOf } from "./copies.ts";

export type Byline = { name: string; family: string; given: string }[];

/** What editors and site builders fill in when nobody is named. */
const NOBODY =
  /^(admin(istrator)?|anonymous|unknown( author)?|authors?|user|owner|guest|staff( writer)?|editors?|editorial (team|staff)|microsoft office user|windows user|et al|none|n a)$/;
const FRONT_MATTER = /^([\s\S]{0,2000}?)\b(?:Abstract|ABSTRACT)\b/;
const ABSTRACT_CHARACTERS = 800;
const NAME = /\p{Lu}(?:\p{Ll}+|\.)(?:-\p{Lu}\p{Ll}+)?(?: \p{Lu}\.)* \p{Lu}\p{Ll}[\p{L}-]*/gu;
const NOT_A_NAME = /universit|institut|department|school|college|laborator|research|science|engineering|cent(er|re)/i;

/**
 * Many papers' PDFs name no author in their metadata. For those, whatever looks like a name above the abstract stands in:
 * a wrong guess can join two papers, which only makes a claim harder to verify.
 */
export function bylineOf(authors: readonly string[], paperText: string): Byline {
  const stated = parse(authors.flatMap(splitList));
  if (stated.length > 0) return stated;
  const front = FRONT_MATTER.exec(paperText)?.[1] ?? "";
  return parse((front.match(NAME) ?? []).filter((name) => !NOT_A_NAME.test(name)));
}

/** The start of its abstract; empty if it has none. */
export function abstractOf(text: string): string {
  const heading = /^\W*(?:Abstract|ABSTRACT)\s*(?:[.:—–]|$)/m.exec(text.slice(0, 2000));
  return heading ? text.slice(heading.index, heading.index + ABSTRACT_CHARACTERS) : "";
}

export function sharedAuthor(a: Byline, b: Byline): string | null {
  const abbreviates = (short: string, long: string) => short === long || (short.length === 1 && long[0] === short);
  const shared = a.find(({ family, given }) =>
    b.some((other) => other.family === family && (abbreviates(given, other.given) || abbreviates(other.given, given))),
  );
  return shared?.name ?? null;
}

/** "Codd, Edgar F." is one name, and "Jim Gray, Andreas Reuter" is two. */
function splitList(names: string): string[] {
  return names.split(/;| and | & /).flatMap((part) => {
    const pieces = part.split(",").map((piece) => piece.trim());
    return pieces.length > 2 || pieces.every((piece) => /\p{L}{2}.* \p{L}{2}/u.test(piece)) ? pieces : [part.trim()];
  });
}

function parse(names: string[]): Byline {
  return names.flatMap((name) => {
    const ordered = name
      .replace(/<[^<>]*>|\bet al\b\.?|,? \b(Jr|Sr)\b\.?|^(By|Dr|Prof)\.? /gi, "")
      .replace(/^([^,]+),(.+)$/, "$2 $1")
      // The medical indexes' "Codd EF".
      .replace(/^(\p{Lu}\p{Ll}+) (\p{Lu})\p{Lu}?$/u, "$2 $1");
    const words = [...wordsOf(ordered)];
    if (words.length === 0 || NOBODY.test(words.join(" "))) return [];
    // Organisations, and names in a script with no spaces, are compared whole.
    if (/^the |\b(team|project|foundation|group|inc|ltd|developers|contributors)$|\p{sc=Han}/u.test(words.join(" "))) {
      return [{ name, family: words.join(" ").replace(/^the /, ""), given: "" }];
    }
    return [{ name, family: words.at(-1) ?? "", given: words.length > 1 ? (words[0] ?? "") : "" }];
  });
}
