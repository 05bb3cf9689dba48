// Only the question's path travels. What an agent quotes from it is replaced by its place before it is handed on.
import { type LearnContext, packPaths } from "./pack.ts";

/** A shorter run of words names the subject. In a script with no spaces, two characters count as a word. */
const QUOTED_WORDS = 5;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`([${UNSPACED}])|(?:(?![${UNSPACED}])[\p{L}\p{N}])+`, "gu");

interface Run {
  words: string;
  start: number;
  end: number;
}

export function withoutQuestion(text: string, ctx: LearnContext): string {
  const path = packPaths(ctx).question;
  const question = ctx.file(path) ?? "";
  const asked = new Map(runsIn(question).map(({ words, start }) => [words, start]));
  let [kept, from] = ["", 0];
  for (const { words, start, end } of runsIn(text)) {
    const place = asked.get(words);
    if (place === undefined) continue;
    if (start >= from)
      kept += `${text.slice(from, start)}[words of line ${question.slice(0, place).split("\n").length} of ${path}]`;
    from = end;
  }
  return kept + text.slice(from);
}

function runsIn(text: string): Run[] {
  const found = [...text.matchAll(WORD)];
  return found.flatMap(({ index: start }, first) => {
    let [words, count] = ["", 0];
    for (const { 0: word, 1: unspaced, index } of found.slice(first, first + 2 * QUOTED_WORDS)) {
      words += ` ${word.toLowerCase()}`;
      count += unspaced ? 0.5 : 1;
      if (count >= QUOTED_WORDS) return { words, start, end: index + word.length };
    }
    return [];
  });
}
