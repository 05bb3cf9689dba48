/** Fenced, indented and inline code is drawn as it stands. */
const CODE = /^ *(```|~~~).*?(?:^ *\1|(?![\s\S]))|^(?: {4}|\t)[^\n]*|(`+)[^\n]*?\2/;
const NOTATION = /(?<=[\p{L}\p{N})\]])\*+(?=[\p{L}\p{N}([])|\\(?=[!-/:-@[-_{-~])|__(?=\w+__)|(?<=__\w+)__/u;
const CODE_OR_NOTATION = new RegExp(`${CODE.source}|(${NOTATION.source})`, "gmsu");

/** Escapes what Markdown would swallow from a formula or a name: it draws 2*3*4 as 234. */
export function keepNotation(text: string): string {
  return text.replace(CODE_OR_NOTATION, (whole, _fence, _ticks, signs) => signs?.replace(/./g, "\\$&") ?? whole);
}
