import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { parseJson } from "./or-null.ts";
import type { Reading } from "./reading.ts";

/** JSON as models and people write it: in a code fence, with comments, trailing commas or bold keys. */
export function readLooseJson(text: string): Reading<unknown> {
  const bare = text.replace(/^\uFEFF/, "");
  const fence = /^\s*[{[/]/.test(bare) ? null : /^[ \t]*(?:```|~~~).*\r?\n/m.exec(bare);
  const start = fence ? fence.index + fence[0].length : 0;
  const end = fence ? bare.lastIndexOf(fence[0].trim().slice(0, 3)) : -1;
  const body = bare.slice(start, end > start ? end : undefined);
  const errors: ParseError[] = [];
  try {
    const value: unknown = parseJson(body) ?? parse(unbolded(body), errors, { allowTrailingComma: true });
    const [error] = errors;
    if (!error) return { value: plainKeys(value) };
    const line = bare.slice(0, start + error.offset).split("\n").length;
    return { problems: [`expected JSON, found ${printParseErrorCode(error.error)} on line ${line}`] };
  } catch (error) {
    if (error instanceof RangeError) return { problems: ["expected JSON, found nesting too deep to read"] };
    throw error;
  }
}

/** For a text that is no JSON as it stands. What is inside its strings stays. */
function unbolded(text: string): string {
  return text.replace(/\*\*("\w+")\*\*(?=\s*:)|("(?:[^"\\\n]|\\.)*")/g, "$1$2");
}

function plainKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plainKeys);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key]) => key !== "__proto__")
      .map(([key, item]) => [key.replace(/^\*\*(status)\*\*$/, "$1"), plainKeys(item)]),
  );
}
