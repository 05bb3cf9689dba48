// Which white space in a line means something. All of it does, unless it is known to be padding.

/** `free`: only a string's white space counts. `prose`: so does what makes a list, table or code. `fixed`: all but padding. */
export type Layout = "free" | "prose" | "fixed";

const FREE = /^(?:[cm]?[jt]sx?|javascript|typescript|json|java|c|h|cc|cpp|hpp|cs|go|rs|rust|php|css|sql)$/i;
const PROSE = /^(?:md|markdown)$/i;
const INDENTED = /^(?: {4}|\t)/;

/** `language` is a file's extension or a code block's label. */
export function layoutOf(language: string): Layout {
  return FREE.test(language) ? "free" : PROSE.test(language) ? "prose" : "fixed";
}

/** The line at `at` without its padding. It starts with a line break if that break counts. */
export function withoutPadding(lines: string[], at: number, layout: Layout): string {
  const line = (lines[at] ?? "").replace(/\p{Cf}/gu, "").trimEnd();
  if (!line) return layout === "prose" && setsTableApart(lines, at) ? "\n" : "";
  const text = line.trimStart();
  const indent = line.slice(0, -text.length);
  const spaced = (space: string): string =>
    text.replace(/("[^"]*"|'[^']*'|`[^`]*`)|\s+/g, (_, string?: string) => string ?? space);
  if (layout === "free") return spaced("");
  if (layout === "fixed") return `\n${indent}${spaced(" ")}`;

  // Code inside a JSON string has its line breaks as escapes.
  const words = text.replace(/(`[^`]*`|\\n(?: {2,}|(?:\\t)+)(?=\w))|\\[nrt]|\s/g, "$1");
  const above = lines[at - 1] ?? "";
  const isCode = INDENTED.test(line) && (INDENTED.test(above) || !above.trim());
  if (isCode || /^(?:[-*+]|\d+[.)])\s/.test(text)) return `\n${indent.replace(/^ $/, "")}${words}`;
  return /^#+\s|\|/.test(text) ? `\n${words}` : words;
}

/** Whether this blank line is the first between a table and other text. */
function setsTableApart(lines: string[], at: number): boolean {
  const above = lines[at - 1]?.trim();
  if (!above) return false;
  let next = at + 1;
  while (lines[next]?.trim() === "") next++;
  const below = lines[next];
  return below !== undefined && (above.includes("|") || below.includes("|"));
}
