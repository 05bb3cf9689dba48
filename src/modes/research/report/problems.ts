import { type Citation, piecesOf, type Sentence, sentencesOf } from "../../../evidence/prose/citations.ts";
import { strayQuotations } from "../../../evidence/prose/quotations.ts";
import { strayFigures, strayReferences } from "../../../evidence/prose/strays.ts";
import { oneLine } from "../../../protocol/text.ts";
import { type Citable, citables } from "./citable.ts";
import type { Findings } from "./findings.ts";
import type { Report } from "./result.ts";

/** What the writer's prose says that the record does not. */
export function reportProblems(findings: Findings, report: Report): string[] {
  const known = new Map(citables(findings).map((item) => [item.id.toUpperCase(), item]));
  const { question, sources, claims } = findings;
  const counts = [
    sources.length,
    claims.length,
    claims.filter(({ status }) => status === "verified").length,
    findings.angles.length,
    findings.droppedSources.length,
  ];
  const uncited = [...textsOnRecord(findings), ...findings.waivers, findings.date, ...counts].join("; ");
  const problems = (["title", "answer", "discussion"] as const).flatMap((part) =>
    [
      ...attributionProblems(findings, report[part]),
      ...sentencesOf(report[part]).flatMap((sentence) => [
        ...sentence.citations.flatMap((citation) => citationProblems(citation, known.get(citation.id))),
        ...figureProblems(sentence, known, question, uncited),
      ]),
    ].map((problem) => `${part}: ${problem}`),
  );
  if (claims.length > 0 && !piecesOf(report.answer).some((piece) => "citations" in piece))
    problems.push(`answer: it cites nothing. Put the ids that it rests on in brackets, such as [${claims[0]?.id}].`);
  return [...new Set(problems)];
}

/** References and quotations that the record does not hold, in any of a model's prose that the report prints. */
export function attributionProblems(findings: Findings, prose: string): string[] {
  const record = [
    ...textsOnRecord(findings),
    ...findings.sources.flatMap(({ location, doi, authors }) => [location, `https://doi.org/${doi}`, ...authors]),
  ].join("; ");
  return [...referenceProblems(prose, record), ...quotationProblems(findings, prose)];
}

function textsOnRecord(findings: Findings): string[] {
  const { question, scope, experiment } = findings;
  const setting = [question, scope.criterion, ...scope.included, ...scope.excluded, ...scope.assumptions];
  return [...setting, ...citables(findings).flatMap(textsOf), experiment?.command ?? ""];
}

function textsOf({ text, backing }: Citable): string[] {
  return [text, ...backing];
}

function citationProblems({ id, asRefuted }: Citation, item: Citable | undefined): string[] {
  if (!item)
    return [`[${id}] is not in the knowledge base. Cite one of its entries (not a source), or drop the statement.`];
  if (item.status === "refuted" && !asRefuted)
    return [`${id} is refuted and supports nothing. To say that it was refuted, cite it as [refuted: ${id}].`];
  return asRefuted && item.status !== "refuted" ? [`${id} is not refuted (${item.status}). Cite it as [${id}].`] : [];
}

function figureProblems(
  { text, citations }: Sentence,
  known: Map<string, Citable>,
  question: string,
  uncited: string,
): string[] {
  const cited = citations.flatMap(({ id }) => known.get(id) ?? []);
  if (cited.length < citations.length) return [];
  const backing = cited.length > 0 ? cited.flatMap(textsOf).join("; ") : uncited;
  const where = cited.length > 0 ? cited.map(({ id }) => id).join(", ") : "the knowledge base";
  return strayFigures(text, backing, question).map(
    (written) =>
      `${written} in "${oneLine(text, 80)}" is not a figure of ${where}. Give the recorded figure, cite the entry that has this one, or leave it out.`,
  );
}

function referenceProblems(prose: string, record: string): string[] {
  return strayReferences(prose, record).map(
    (reference) =>
      `"${oneLine(reference, 100)}" is not a reference on record. Cite by id alone, as [C1] or [C1, C2]; the references are added for you.`,
  );
}

/** Passages in quotation marks that are no checked quote. A finding's wording is a model's, so it is not quotable. */
function quotationProblems({ claims, sources, question, scope, hypothesis }: Findings, prose: string): string[] {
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
