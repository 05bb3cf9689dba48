import { piecesOf, strayFigures } from "cs-scientist/evidence";
import { codeSpan, escaped, firstFew, locationText, oneLine, pageWords, plain, plural } from "cs-scientist/mode";
import { criterionText, valuesText } from "../metric.ts";
import type { Report } from "../results.ts";
import { type Citable, citables, heldTexts, WEAK } from "./citable.ts";
import { entryLine, knowledgeEntries } from "./knowledge.ts";
import { type Claim, hypothesisStatus, quotedSources, type ReportSource, type ResearchRecord } from "./record.ts";

type Render = (template: string, data: object) => string;

const HEADINGS = {
  method: "Method",
  left_out: "Left out",
  confirmed: "Findings",
  insufficient: "Hypotheses",
  open: "Open questions",
  sources: "References",
};

const NOTICE =
  "A model wrote the answer and the claims. Code found each quote in a snapshot of its source and counted the independent sources. No critic judged whether the quotes support the claims, so read them before you rely on one.";

export const WORDS = pageWords(NOTICE, HEADINGS, ["confirmed", "insufficient"]);

const MOST_UNQUOTED = 20;

/** A light report is a knowledge base too, since it is saved without its session. */
export function reportText(record: ResearchRecord, report: Report, render: Render): string {
  const { scope, claims, hypothesis } = record;
  const known = new Map(citables(record).map((item) => [item.id.toUpperCase(), item]));
  const cite = (ids: string[]): string => links(ids, known);
  const entries = new Map(scope ? [] : knowledgeEntries(record).map((entry) => [entry.id, entryLine(entry)]));
  const open = (id: string, text: string): string =>
    entries.has(id) ? `\n${anchor(id)}\n\n${entries.get(id)}` : `- ${anchor(id)} ${text}`;
  const having = (status: Claim["status"]): string[] => [
    ...(hypothesis && hypothesisStatus(record) === status
      ? [render("templates/hypothesis.md", hypothesisData(record, hypothesis, cite))]
      : []),
    ...claims
      .filter((claim) => claim.status === status)
      .map((claim) => render("templates/claim.md", { ...claimData(claim), entry: entries.get(claim.id) })),
  ];
  const references = quotedSources(record);
  const { headings, notice } = WORDS.of(report);
  const text = render("templates/report.md", {
    title: plain(report.title),
    answer: `${prose(report.answer, known)} ${cite(report.restsOn ?? [])}`.trimEnd(),
    notice: !scope && notice,
    headings,
    discussion: prose(report.discussion, known),
    waivers: record.waivers.map(plain),
    question: plain(record.question),
    scope: scope && {
      criterion: plain(scope.criterion),
      included: scope.included.map(plain).join("; "),
      excluded: scope.excluded.map(plain).join("; "),
      assumptions: scope.assumptions.map(plain).join("; "),
    },
    survey: scope?.survey,
    date: record.date,
    read: plural(record.sources.length, "source"),
    quoted: references.length,
    angles: record.angles.map(plain),
    experiment: experimentData(record),
    untested: record.untested && plain(record.untested),
    gaps: gaps(record),
    findings: [...having("verified"), ...having("fact")],
    hypotheses: having("hypothesis"),
    refuted: having("refuted"),
    inferences: record.inferences.map(({ id, text, evidence }) => `${anchor(id)} ${plain(text)} ${cite(evidence)}`),
    open: [
      ...record.contradictions.map(({ id, text, claims }) => open(id, `${plain(text)} ${cite(claims)}`)),
      ...record.openQuestions.map((text, at) => open(`Q${at + 1}`, plain(text))),
    ],
    references: references.map(reference),
  });
  return `${text.replace(/\n{3,}/g, "\n\n").trim()}\n`;
}

function anchor(id: string): string {
  return `<a id="${id.toLowerCase()}"></a>**${id}**`;
}

/** Whatever is weaker than a sourced claim says so where it is cited. */
function links(ids: string[], known: Map<string, Citable>): string {
  const link = (id: string): string => {
    const status = known.get(id.toUpperCase())?.status ?? "";
    return `[${id}${WEAK.includes(status) ? ` (${status})` : ""}](#${id.toLowerCase()})`;
  };
  return ids.length > 0 ? `\\[${ids.map(link).join(", ")}\\]` : "";
}

/** The writer keeps paragraphs, lists, bold and code, and can add no heading, link, image or HTML. */
function prose(text: string, known: Map<string, Citable>): string {
  return piecesOf(text.replace(/\r\n?/g, "\n"))
    .map((piece) => {
      if ("citations" in piece)
        return links(
          piece.citations.map(({ id }) => id),
          known,
        );
      return "code" in piece ? piece.code : escaped(piece.text).replace(/\\\*/g, "*");
    })
    .join("")
    .replace(/^([ \t>*+\d.)-]*)(#|=+[ \t]*$)/gm, "$1\\$2")
    .replace(/^[ \t]*(-+[ \t]*)$/gm, "\\$1");
}

function claimData({ id, status, text, reason, quotes }: Claim): object {
  return {
    anchor: anchor(id),
    status,
    text: plain(text),
    reason: reason ? plain(reason) : null,
    quotes: quotes.map(({ source, text, page }) => ({
      text: escaped(oneLine(text)),
      source: `[${source}](#${source.toLowerCase()})`,
      page,
    })),
  };
}

function hypothesisData(
  record: ResearchRecord,
  { id, text, refutedIf, evidence }: NonNullable<ResearchRecord["hypothesis"]>,
  cite: (ids: string[]) => string,
): object {
  const { experiment } = record;
  return {
    anchor: anchor(id),
    status: hypothesisStatus(record),
    text: plain(text),
    refutedIf: plain(refutedIf),
    proposed: [...new Set(strayFigures(text, heldTexts(record).join("; "), ""))].map(plain).join(", "),
    evidence: cite(evidence),
    result: experiment && `${plain(experiment.outcome.reason)} ${cite([experiment.id])}`,
  };
}

function experimentData({ experiment }: ResearchRecord): object | null {
  if (!experiment) return null;
  const { id, procedure, command, metric, outcome, analysis } = experiment;
  return {
    anchor: anchor(id),
    procedure: plain(procedure),
    command: command && codeSpan(command),
    meaning: plain(metric.meaning),
    criterion: codeSpan(criterionText(metric)),
    values: valuesText(outcome),
    verdict: outcome.verdict,
    reason: plain(outcome.reason),
    analysis: analysis && plain(analysis),
  };
}

function gaps(record: ResearchRecord): string[] {
  const { scope, sources, droppedSources, droppedQuotes, lostBranches } = record;
  const quoted = quotedSources(record).map(({ location }) => location);
  const unquoted = sources.filter(({ given, location }) => !scope && given && !quoted.includes(location));
  const named = firstFew(
    unquoted.map(({ location }) => locationText(location)),
    MOST_UNQUOTED,
  );
  return [
    ...(named ? [`Given, and quoted in no finding: ${named}.`] : []),
    ...droppedSources.map(({ location, reason }) => `Source ${codeSpan(location)}: ${plain(reason)}`),
    ...droppedQuotes.map(
      ({ claim, source, reason }) => `A quote from ${codeSpan(source)} for “${plain(claim)}”: ${plain(reason)}`,
    ),
    ...lostBranches.map(({ branch, reason }) => `Lost branch “${plain(branch)}”: ${plain(reason)}`),
  ];
}

function reference({ id, title, authors, year, doi, location, abstractOnly }: ReportSource): string {
  const parts = [authors.join(", "), title, year, doi && `doi:${doi}`].flatMap((part) =>
    part ? [`${plain(String(part)).replace(/\.$/, "")}.`] : [],
  );
  return [anchor(id), ...parts, locationText(location), ...(abstractOnly ? ["(abstract only)"] : [])].join(" ");
}
