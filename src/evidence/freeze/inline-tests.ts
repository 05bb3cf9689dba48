import { endOf, rustTokens, scriptTokens } from "./tokens.ts";

const TEST_ATTRIBUTE = /#!?\[(?:cfg\((?:(?:all|any)\((?:[^\]]*,)?)?test\b|(?:\w+::)*(?:test|rstest|test_case)[\](])/;

/** The tests in a file that also holds code. Each must stay as it is; the rest of the file is free. */
export function inlineTests(path: string, text: string): string[] {
  if (path.endsWith(".rs")) return [...rustItems(rustTokens(text)), ...rustExamples(text)];
  if (path.endsWith(".py")) return doctests(text);
  return /\.[cm]?[jt]sx?$/.test(path) ? vitestBlocks(scriptTokens(text)) : [];
}

/** For a reader, the lines of such a file that may be part of a test: its doc tests, and all from the first test on. */
export function linesWithTests(path: string, text: string): string[] {
  if (inlineTests(path, text).length === 0) return [];
  const lines = text.split("\n");
  if (path.endsWith(".py")) return doctests(text).join("\n").split("\n");
  const first = lines.findIndex((line) => TEST_ATTRIBUTE.test(line) || line.includes("import.meta.vitest"));
  return [...rustExamples(text).flatMap((example) => example.split("\n")), ...(first < 0 ? [] : lines.slice(first))];
}

/** Jest's and Vitest's snapshot files gain an entry when a new test first passes, so each entry stands alone. */
export function snapshotEntries(text: string): string[] {
  const entries = text.split(/^(?=exports\[`)/m).filter((entry) => entry.startsWith("exports["));
  return entries.length > 0 ? entries.map((entry) => entry.trim()) : [text];
}

/** An item is taken with all of its attributes, so that an added `#[ignore]` changes it. */
function rustItems(tokens: string[]): string[] {
  const items: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    if (tokens[at] !== "#") continue;
    const start = at;
    while (tokens[at] === "#") at = Math.max(at, endOf(tokens, at, ["]"])) + 1;
    const attributes = tokens.slice(start, at).join("");
    if (!TEST_ATTRIBUTE.test(attributes)) continue;
    at = attributes.includes("#![cfg(test)]") ? tokens.length : endOf(tokens, at, ["}", ";"]);
    items.push(tokens.slice(start, at + 1).join(" "));
  }
  return items;
}

function rustExamples(text: string): string[] {
  const docs = [...text.matchAll(/^[ \t]*\/\/[/!](.*)/gm)].map((match) => match[1]?.trim()).join("\n");
  const fences = docs.match(/^```[\s\S]*?^```/gm) ?? [];
  return fences.filter((fence) => /^```(?:rust|should_panic|compile_fail)?\n/.test(fence));
}

function doctests(text: string): string[] {
  if (/^\s*(?:async )?def test_|\bTestCase\b/m.test(text)) return [];
  const examples = text.match(/^[ \t]*>>> .*(?:\n(?![ \t]*(?:"""|'''|$)).*)*/gm) ?? [];
  return examples.map((example) => example.replace(/^[ \t]+/gm, ""));
}

function vitestBlocks(tokens: string[]): string[] {
  return tokens.flatMap((token, at) =>
    token === "if" && tokens.slice(at, at + 7).join("") === "if(import.meta.vitest"
      ? [tokens.slice(at, endOf(tokens, at, ["}"]) + 1).join(" ")]
      : [],
  );
}
