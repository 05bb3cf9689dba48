import * as z from "zod/mini";
import type { Source } from "../../../engine/sources.ts";
import { sourceNamed } from "../../../engine/sources.ts";
import { lookUpQuote } from "../../../evidence/quote-lookup.ts";
import type { Reading } from "../../../protocol/reading.ts";
import { described, list, maybe, words } from "../../../protocol/schema.ts";
import { oneLine } from "../../../protocol/text.ts";
import type { Job } from "../job.ts";
import { intactText, jobSources, textFile } from "../sources.ts";
import { groundingProblems } from "./grounding.ts";
import { Id } from "./id.ts";

export const FindingId = Id.check(z.regex(/^F\d{1,3}$/));

const Quote = z.object({ source: words("Its id, such as S1"), quote: words() });

export const DraftFinding = z.object({
  id: FindingId,
  claim: words(),
  quotes: list(Quote),
  against: list(Quote),
  primary_source: described(maybe(), "The id of a quoted source that is the authority on this very claim, or null"),
});

export type DraftFinding = z.infer<typeof DraftFinding>;

/** A quote that code has found, with the text that it was found in. */
export interface Evidence {
  source: Omit<Source, "text"> & { text: string };
  quote: string;
  page: number | null;
  context: string;
  /** Whom its source credits there. */
  credits: string[];
  /** The model named its source as the authority on the claim. */
  primary: boolean;
}

export interface Finding {
  id: string;
  claim: string;
  quotes: Evidence[];
  against: Evidence[];
}

/** Looks every quote up in the job's own snapshots. */
export function checkFindings(job: Job, question: string, drafts: DraftFinding[]): Reading<Finding[]> {
  const sources = jobSources(job);
  const texts = new Map<Source, string | null>();
  const problems = repeatedIds(drafts);
  const findings = drafts.map(({ id, claim, quotes, against, primary_source }) => {
    const primary = sourceNamed(sources, primary_source || "");
    const look = (field: string, { source: name, quote }: z.infer<typeof Quote>): Evidence[] => {
      const refuse = (problem: string): [] => {
        problems.push(`${id}.${field} (${oneLine(name, 100)}): ${problem}`);
        return [];
      };
      const take = `cs-scientist skill source ${job.id} 'URL-OR-PATH'`;
      const source = sourceNamed(sources, name);
      if (!source) return refuse(`this job has no such source. Run ${take}, and give the id that it prints.`);
      if (!texts.has(source)) texts.set(source, intactText(job, source));
      const text = texts.get(source);
      if (!text) return refuse(`the snapshot of ${source.location} was edited or removed. Take it again: ${take}`);
      const found = lookUpQuote({ ...source, text }, quote, textFile(job, source));
      if ("reason" in found) return refuse(`${found.reason}. ${found.remedy()}`);
      return [{ ...found, quote, source: { ...source, text }, primary: source === primary }];
    };
    const finding = {
      id,
      claim,
      quotes: quotes.flatMap((each, at) => look(`quotes[${at}]`, each)),
      against: against.flatMap((each, at) => look(`against[${at}]`, each)),
    };
    if (finding.quotes.length < quotes.length) return finding;
    problems.push(...authorityProblems(finding, primary_source), ...claimProblems(finding, question));
    return finding;
  });
  return problems.length > 0 ? { problems } : { value: findings };
}

export function repeatedIds(findings: { id: string }[]): string[] {
  return findings
    .filter(({ id }, at) => findings.findIndex((other) => other.id === id) < at)
    .map(({ id }) => `${id} names two findings. Give each an id of its own.`);
}

export function authorityProblems({ id, quotes }: Finding, named: string | null | undefined): string[] {
  return named && !quotes.some(({ primary }) => primary)
    ? [`${id}.primary_source: give the id of a source in its quotes, or null.`]
    : [];
}

export function claimProblems({ id, claim, quotes, against }: Finding, question: string): string[] {
  // With no quote it is an open question, which asserts nothing.
  if (quotes.length === 0)
    return against.length > 0 ? [`${id} has quotes only against it. Claim what they say, and put them in quotes.`] : [];
  if (against.some((one) => quotes.some((other) => isSameQuote(one, other))))
    return [`${id} has one quote both for and against it. Keep it on one side.`];
  const texts = quotes.flatMap(({ quote, source }) => [quote, ...bylineOf(source)]);
  const quotable = [...texts, ...quotes.map(({ context }) => context)];
  return groundingProblems(`${id}.claim`, claim, { name: "its quotes", texts, quotable, question });
}

export function isSameQuote(a: Evidence, b: Evidence): boolean {
  return a.source.location === b.source.location && oneLine(a.quote) === oneLine(b.quote);
}

export function bylineOf({ id, title, year, authors, location }: Evidence["source"]): string[] {
  return [id, title, String(year ?? ""), location, ...authors];
}

export function evidenceOf(findings: Finding[]): Evidence[] {
  return findings.flatMap(({ quotes, against }) => [...quotes, ...against]);
}

export function sourcesOf(evidence: Evidence[]): Evidence["source"][] {
  const byId = new Map(evidence.map(({ source }) => [source.id, source]));
  return [...byId.values()].sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
}
