import { sentencesOf } from "cs-scientist/evidence";
import { oneLine } from "cs-scientist/mode";
import type { Report } from "../results.ts";
import { type Citable, citables } from "./citable.ts";
import type { ResearchRecord } from "./record.ts";

/** The report above has each entry whole. */
const ENTRY_CHARACTERS = 200;

/** Each sentence of the writer's, with the entries that it cites and their quotes. */
export function citedSentences(record: ResearchRecord, report: Report): object[] {
  const known = citables(record);
  const seen = new Set<string>();
  // An inference may rest on most of the record, so what an entry has at second hand is shown once.
  const quotesOf = ({ id, quotes }: Citable): string[] =>
    quotes.flatMap(({ source, text }) => {
      const line = `${source}: ${JSON.stringify(oneLine(text))}`;
      if (seen.has(line) && !record.claims.some((claim) => claim.id === id)) return [];
      seen.add(line);
      return line;
    });
  return [report.title, report.answer, report.discussion]
    .flatMap(sentencesOf)
    .filter(({ text }) => text.trim())
    .map(({ text, citations }, at) => ({
      number: at + 1,
      text: oneLine(text).replace(/ (?=[.,;:?!](?: |$))/g, ""),
      entries: known
        .filter(({ id }) => citations.some((citation) => citation.id === id.toUpperCase()))
        .map((entry) => ({ ...entry, text: oneLine(entry.text, ENTRY_CHARACTERS), quotes: quotesOf(entry) })),
    }));
}
