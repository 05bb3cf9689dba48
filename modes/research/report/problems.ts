import {
  type Citation,
  DERIVING,
  piecesOf,
  type Sentence,
  sentencesOf,
  strayFigures,
  strayQuotations,
  strayReferences,
  withoutSourceCounts,
} from "cs-scientist/evidence";
import { oneLine } from "cs-scientist/mode";
import type { Report } from "../results.ts";
import { type Citable, citableClaim, citables, heldTexts } from "./citable.ts";
import type { ResearchRecord } from "./record.ts";

/** What the writer's prose says that the record does not. */
export function reportProblems(record: ResearchRecord, report: Report): string[] {
  const known = new Map(citables(record).map((item) => [item.id.toUpperCase(), item]));
  const { request, sources, claims } = record;
  const { restsOn = [] } = report;
  const counts = [
    sources.length,
    claims.length,
    claims.filter(({ status }) => status === "verified").length,
    record.angles.length,
    record.droppedSources.length,
  ];
  const uncited = [...heldTexts(record), ...record.waivers, record.date, ...counts].join("; ");
  const problems = (["title", "answer", "discussion"] as const).flatMap((part) =>
    [
      ...attributionProblems(record, report[part]),
      ...sentencesOf(report[part]).flatMap((sentence) => [
        ...sentence.citations.flatMap((citation) => citationProblems(citation, known.get(citation.id))),
        ...sentenceProblems(sentence, part === "answer" ? restsOn : [], known, request, uncited),
      ]),
    ].map((problem) => `${part}: ${problem}`),
  );
  if (claims.length > 0 && restsOn.length === 0 && !piecesOf(report.answer).some((piece) => "citations" in piece))
    problems.push(`answer: it cites nothing. Put the ids that it rests on in brackets, such as [${claims[0]?.id}].`);
  return [...new Set(problems)];
}

/** References and quotations that the record does not hold, in any of a model's prose that the report prints. */
export function attributionProblems(record: ResearchRecord, prose: string): string[] {
  const held = [
    ...heldTexts(record),
    // These were checked against the sources' whole text when they were written.
    ...citables(record).flatMap(({ status, text }) => (status === "experiment" ? [] : text)),
    ...record.sources.flatMap(({ location, doi, authors }) => [location, `https://doi.org/${doi}`, ...authors]),
  ].join("; ");
  return [...referenceProblems(prose, held), ...quotationProblems(record, prose)];
}

/** The figures in findings that their own quotes lack. One that is `pinned` may not be reworded. */
export function claimFigureProblems(
  record: Pick<ResearchRecord, "claims" | "sources" | "request">,
  pinned: { id: string }[],
): string[] {
  return record.claims
    .filter(({ id }) => !pinned.some((each) => each.id === id))
    .flatMap((claim) =>
      figureProblems(
        claim.text,
        citableClaim(record, claim).backing,
        record.request,
        `the quotes of ${claim.id}`,
        sourceCount([claim]),
      ),
    );
}

/** `where` names the backing in a refusal. The text may count up to so many `sources`. */
export function figureProblems(text: string, backing: string[], request: string, where: string, sources = 0): string[] {
  return strayFigures(withoutSourceCounts(text, sources), backing.join("; "), request).map(
    (written) =>
      `${written} in "${oneLine(text, 80)}" is not a figure of ${where}. Only a quote, a run or the user's words can supply one: cite what holds it, or leave it out. ${DERIVING}`,
  );
}

function citationProblems({ id, asRefuted }: Citation, item: Citable | undefined): string[] {
  if (!item)
    return [`[${id}] is not in the knowledge base. Cite one of its entries (not a source), or drop the statement.`];
  if (item.status === "refuted" && !asRefuted)
    return [`${id} is refuted and supports nothing. To say that it was refuted, cite it as [refuted: ${id}].`];
  return asRefuted && item.status !== "refuted" ? [`${id} is not refuted (${item.status}). Cite it as [${id}].`] : [];
}

/** A sentence that cites nothing of its own `restsOn` what the whole text does. */
function sentenceProblems(
  { text, citations }: Sentence,
  restsOn: string[],
  known: Map<string, Citable>,
  request: string,
  uncited: string,
): string[] {
  const ids = citations.length > 0 ? citations.map(({ id }) => id) : restsOn;
  const cited = ids.flatMap((id) => known.get(id) ?? []);
  if (cited.length < ids.length) return [];
  if (cited.length === 0) return figureProblems(text, [uncited], request, "the knowledge base");
  const backing = new Set(cited.flatMap(({ backing }) => backing));
  return figureProblems(text, [...backing], request, cited.map(({ id }) => id).join(", "), sourceCount(cited));
}

export function sourceCount(cited: Pick<Citable, "quotes">[]): number {
  return new Set(cited.flatMap(({ quotes }) => quotes.map(({ source }) => source))).size;
}

function referenceProblems(prose: string, held: string): string[] {
  return strayReferences(prose, held).map(
    (reference) =>
      `"${oneLine(reference, 100)}" is not a reference on record. Cite by id alone, as [C1] or [C1, C2]; the references are added for you.`,
  );
}

/** Passages in quotation marks that are no checked quote. A finding's wording is a model's, so it is not quotable. */
function quotationProblems({ claims, sources, question, scope, hypothesis }: ResearchRecord, prose: string): string[] {
  const quotable = [
    ...claims.flatMap(({ quotes }) => quotes.map(({ text }) => text)),
    ...sources.map(({ title }) => title),
    ...[question, scope?.criterion ?? "", hypothesis?.text ?? "", hypothesis?.refutedIf ?? ""],
  ];
  return strayQuotations(prose, quotable).map(
    (passage) =>
      `"${oneLine(passage, 100)}" is in quotation marks but is no checked quote. Say it without them; the report shows the checked quotes.`,
  );
}
