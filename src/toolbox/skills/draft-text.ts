import * as markdown from "../../protocol/markdown.ts";

const CODE = /(?<!`)(`+)(?!`)([\s\S]+?)(?<!`)\1(?!`)/g;

// A noncharacter, which no text holds.
const KEPT_SPACE = "\ufdd0";

export const inline = keepingSpaces(markdown.inline);
export const cell = keepingSpaces(markdown.cell);
export const prose = keepingSpaces(markdown.prose);

/** Every string in a draft, at any depth. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** What a text has in backticks or in a fenced block, line by line. */
export function codeIn(text: string): string[] {
  return [...text.matchAll(CODE)].flatMap(([, , code = ""]) => code.split("\n").map((line) => line.trim()));
}

export function withoutCode(text: string): string {
  return text.replace(CODE, " ");
}

/** Markdown's writers fold runs of spaces, which would change a test's input such as `slug("A  Cat")`. */
function keepingSpaces(write: (text: string) => string): (text: string) => string {
  const keep = (code: string): string => (code.includes("\n") ? code : code.replace(/(?<= ) /g, KEPT_SPACE));
  return (text) => write(text.replace(CODE, keep)).replaceAll(KEPT_SPACE, " ");
}
