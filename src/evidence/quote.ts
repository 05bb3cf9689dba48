/** Forgives spacing, typographic quotes and dashes, ligatures and Unicode form; never a changed word. */
export function containsQuote(text: string, quote: string): boolean {
  const wanted = fold(quote);
  return wanted !== "" && fold(text).includes(wanted);
}

function fold(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/[‘’‚‛′`]/g, "'")
    .replace(/[“”„‟«»]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replace(/^[ \t]*>+/gm, "")
    .replace(/[\s\p{Cf}]+/gu, "");
}
