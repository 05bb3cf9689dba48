import { oneLine } from "../../../protocol/text.ts";
import { type Citable, citables } from "./citable.ts";
import { type Citation, piecesOf, type Sentence, sentencesOf } from "./citations.ts";
import { figuresIn, figuresOnRecord, isAmong } from "./figures.ts";
import type { Findings } from "./findings.ts";
import { quotationProblems } from "./quotations.ts";
import type { Report } from "./result.ts";

const ADDRESS = /\b(?:(?:https?|ftp):\/\/|www\.|10\.\d{4,9}\/|arxiv:\s?)[^\s<>"`\]。，]+/gi;
const NUMBERED = /(?<![\w\]])\[(?:\^\w+|@[^\]]+|[1-9]\d{0,2})\]|\[[A-Z]{1,3}\d+[^\]\n]*\]/g;
const AUTHOR = /(\p{Lu}[\p{L}'’-]+)(?: et al\b| \((?:19|20)\d\d[a-z]?\)|, (?:19|20)\d\d[a-z]?\))/gu;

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
  const figures = figuresIn(
    text
      .replace(ADDRESS, " ")
      .replace(NUMBERED, " ")
      .replace(/^\s*\d+[.)]\s/, ""),
  );
  const cited = citations.flatMap(({ id }) => known.get(id) ?? []);
  if (figures.length === 0 || cited.length < citations.length) return [];
  const backing = cited.length > 0 ? cited.flatMap(textsOf).join("; ") : uncited;
  // The question lends the names in it ("Python 3.12") and not its figures, which are what was in doubt.
  const names = (question.match(/(?<!^)\p{Lu}[\p{L}.]*[ /-]\d+(?:\.\d+)*(?![\d.,]*\s?[%x×])/gu) ?? []).filter((name) =>
    text.includes(name),
  );
  const allowed = figuresOnRecord([backing, ...names].join("; "));
  const where = cited.length > 0 ? cited.map(({ id }) => id).join(", ") : "the knowledge base";
  return figures
    .filter((figure) => !isAmong(figure, allowed))
    .map(
      ({ written }) =>
        `${written} in "${oneLine(text, 80)}" is not a figure of ${where}. Give the recorded figure, cite the entry that has this one, or leave it out.`,
    );
}

function referenceProblems(prose: string, record: string): string[] {
  const bare = (address: string): string =>
    address
      .toLowerCase()
      .replace(/^\w+:\/\/|[.,;:!?)'*/]+$/g, "")
      .replace(/^(?:www\.|doi\.org\/)/, "");
  const addresses = new Set(record.match(ADDRESS)?.map(bare));
  const text = piecesOf(prose)
    .map((piece) => ("text" in piece ? piece.text : " "))
    .join("");
  const invented = [
    ...(prose.match(ADDRESS) ?? []).filter((address) => !addresses.has(bare(address))),
    ...(text.match(NUMBERED) ?? []),
    ...[...text.matchAll(AUTHOR)]
      .filter(([, name = ""]) => !record.toLowerCase().includes(name.toLowerCase()))
      .map(([whole]) => whole),
  ];
  return invented.map(
    (reference) =>
      `"${oneLine(reference, 100)}" is not a reference on record. Cite by id alone, as [C1] or [C1, C2]; the references are added for you.`,
  );
}
