import { type Metric, type MetricOutcome, valuesText } from "../metric.ts";

/** All that a report may say. Claims, contradictions, the hypothesis, the experiment and inferences share one set of ids. */
export interface ResearchRecord {
  question: string;
  /** The user's own words. */
  request: string;
  /** YYYY-MM-DD */
  date: string;
  /** Null on the light way. */
  scope: { criterion: string; included: string[]; excluded: string[]; assumptions: string[]; survey: boolean } | null;
  angles: string[];
  sources: ReportSource[];
  claims: Claim[];
  contradictions: { id: string; text: string; claims: string[] }[];
  hypothesis: { id: string; text: string; refutedIf: string; evidence: string[] } | null;
  experiment: Experiment | null;
  /** Why a hypothesis has no experiment. */
  untested: string | null;
  inferences: { id: string; text: string; evidence: string[] }[];
  openQuestions: string[];
  droppedSources: { location: string; reason: string }[];
  droppedQuotes: { claim: string; source: string; reason: string }[];
  lostBranches: { branch: string; reason: string }[];
  /** Waivers and overrides, a sentence each. */
  waivers: string[];
}

export interface ReportSource {
  id: string;
  location: string;
  title: string;
  authors: string[];
  year: number | null;
  doi: string | null;
  abstractOnly: boolean;
  given: boolean;
}

export interface Claim {
  id: string;
  text: string;
  status: "verified" | "fact" | "hypothesis" | "refuted";
  quotes: { source: string; text: string; page: number | null }[];
  /** Why it is refuted, or what its status rests on. */
  reason?: string;
}

export interface Experiment {
  id: string;
  procedure: string;
  /** Null if the person ran it and pasted the output. */
  command: string | null;
  metric: Metric;
  outcome: MetricOutcome;
  /** The script that ran, less its comments, and what the runs printed. */
  recorded: string;
  /** A model's reading of the raw output. */
  analysis: string | null;
}

export function hypothesisStatus({ experiment }: ResearchRecord): "verified" | "refuted" | "hypothesis" {
  const verdict = experiment?.outcome.verdict ?? "inconclusive";
  return verdict === "inconclusive" ? "hypothesis" : verdict;
}

export function sourcesOfClaim({ sources }: Pick<ResearchRecord, "sources">, { quotes }: Claim): ReportSource[] {
  return sources.filter(({ id }) => quotes.some(({ source }) => source === id));
}

/** The references: a source that was read but never quoted is not one. */
export function quotedSources({ sources, claims }: ResearchRecord): ReportSource[] {
  const quoted = new Set(claims.flatMap(({ quotes }) => quotes.map(({ source }) => source)));
  return sources.filter(({ id }) => quoted.has(id));
}

export function runsText({ outcome }: Experiment): string {
  return `${outcome.reason} (values: ${valuesText(outcome)})`;
}
