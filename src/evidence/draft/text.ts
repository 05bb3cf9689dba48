const CODE = /(?<!`)(`+)(?!`)([\s\S]+?)(?<!`)\1(?!`)/g;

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
