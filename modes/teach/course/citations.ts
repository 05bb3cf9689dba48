import { findQuote, nearestPassage } from "cs-scientist/evidence";
import type { SourceText } from "./schemas.ts";

export interface Cited {
  source?: string | null;
  quote?: string | null;
}

export interface Citation {
  title: string;
  page: number | null;
}

function named({ source }: Cited, sources: SourceText[]): SourceText | undefined {
  return sources.find(({ id }) => id === source?.toUpperCase());
}

/** Where the quote is. The page is found here and never taken from a model. */
export function citationOf(cited: Cited, sources: SourceText[]): Citation | null {
  const source = named(cited, sources);
  const match = source && cited.quote ? findQuote(source.text, cited.quote) : null;
  return source && match ? { title: source.title, page: match.page } : null;
}

export function quoteProblems(what: string, cited: Cited, sources: SourceText[]): string[] {
  if (!cited.quote) return [`${what} has no quote. Copy a sentence about it from a source.`];
  const source = named(cited, sources);
  if (!source) return [`${what} must name the source of its quote, one of: ${sources.map(({ id }) => id).join(", ")}.`];
  if (citationOf(cited, sources)) return [];
  const nearest = nearestPassage(source.text, cited.quote);
  const advice = nearest ? `The nearest passage is: "${nearest}"` : "Copy prose exactly, and leave formulas out.";
  return [`${what}: the quote is not in ${source.id}. ${advice}`];
}
