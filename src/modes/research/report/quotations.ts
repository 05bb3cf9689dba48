import { containsQuote } from "../../../evidence/quote.ts";
import { oneLine } from "../../../protocol/text.ts";
import { piecesOf } from "./citations.ts";
import type { Findings } from "./findings.ts";

const QUOTATION = /(?<![\p{L}\p{N}])"([^"]+)"|„([^“”]+)[“”]|“([^“”]+)”|«([^«»]+)»|「([^「」]+)」/gu;
const ELISION = /\[?(?:\.{3}|…)\]?/;
// Fewer words in quotation marks are more often a term than something that a source said.
const FEWEST_WORDS = 5;
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{2}|[\p{L}\p{N}][\p{L}\p{N}\p{M}'’_.-]*/gu;

/** Passages in quotation marks that are no checked quote. A finding's wording is a model's, so it is not quotable. */
export function quotationProblems({ claims, sources, question, scope, hypothesis }: Findings, prose: string): string[] {
  const quotable = [
    ...claims.flatMap(({ quotes }) => quotes.map(({ text }) => text)),
    ...sources.map(({ title }) => title),
    ...[question, scope.criterion, hypothesis?.text ?? "", hypothesis?.refutedIf ?? ""],
  ];
  return strayQuotations(prose, quotable).map(
    (passage) =>
      `"${oneLine(passage, 100)}" is in quotation marks but is no checked quote. Say it without them; the report shows the checked quotes.`,
  );
}

/** What stands in quotation marks and is in none of `texts`. */
export function strayQuotations(prose: string, texts: string[]): string[] {
  const quotable = texts.map((text) => text.toLowerCase());
  const text = piecesOf(prose)
    .map((piece) => ("text" in piece ? piece.text : "code" in piece ? piece.code.replaceAll('"', "'") : " … "))
    .join("");
  return [...text.matchAll(QUOTATION)]
    .map((match) => match.slice(1).join(""))
    .filter((passage) => (passage.match(WORD)?.length ?? 0) >= FEWEST_WORDS)
    .filter((passage) => !quotable.some((known) => partsOf(passage).every((part) => containsQuote(known, part))));
}

function partsOf(passage: string): string[] {
  return passage
    .toLowerCase()
    .split(ELISION)
    .map((part) => part.replace(/[\s.,;:。]+$/, "").trim())
    .filter(Boolean);
}
