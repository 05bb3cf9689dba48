// Enough of each grammar to match brackets: a brace in a string or a comment must not end a block.
const RUST = /\/\/.*|\/\*|[bc]?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\(?:u\{\w+\}|x\w\w|.)|[^'\\])'|\w+|\S/gu;
const SCRIPT =
  /\/\/.*|\/\*[\s\S]*?\*\/|(["'`])(?:\\[\s\S]|(?!\1)[^\\])*\1|\/(?<=[(,=:[!&|?]\s*\/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+\/|[\w$]+|\S/g;
const CLOSERS = [")", "]", "}"];

export function rustTokens(text: string): string[] {
  const tokens: string[] = [];
  const pattern = new RegExp(RUST);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    if (match[0] === "/*") pattern.lastIndex = endOfNestedComment(text, pattern.lastIndex);
    else if (!match[0].startsWith("//")) tokens.push(match[0]);
  }
  return withoutTrailingCommas(tokens);
}

export function scriptTokens(text: string): string[] {
  return withoutTrailingCommas((text.match(SCRIPT) ?? []).filter((token) => !/^\/[/*]/.test(token)));
}

/** The index of the first of `ends` from `start` on that is outside any bracket opened since, or that closes the last. */
export function endOf(tokens: string[], start: number, ends: string[]): number {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const token = tokens[at] ?? "";
    if (["(", "[", "{"].includes(token)) depth++;
    if (CLOSERS.includes(token)) depth--;
    if (depth < 0) return at - 1;
    if (depth === 0 && ends.includes(token)) return at;
  }
  return tokens.length - 1;
}

function withoutTrailingCommas(tokens: string[]): string[] {
  return tokens.filter((token, at) => token !== "," || !CLOSERS.includes(tokens[at + 1] ?? ""));
}

function endOfNestedComment(text: string, from: number): number {
  let depth = 1;
  for (const mark of text.slice(from).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === "/*" ? 1 : -1;
    if (depth === 0) return from + mark.index + 2;
  }
  return text.length;
}
