// A critic's no to the independence of a finding's sources: how long it stands, and who must hear it.
import { oneLine } from "../../protocol/text.ts";
import type { Verdict } from "../../protocol/verdict.ts";
import { wordsOf } from "./copies.ts";

/** What a critic is asked about. `support` names the quotes. */
export interface SupportedClaim {
  claim: string;
  sources: string[];
  support: string[];
}

export interface Doubt extends SupportedClaim {
  objection: string;
}

/** What the critic holds against the finding that `criterion` asks about, or null if it found that met. */
export function doubtIn(
  verdict: Verdict,
  criterion: string,
  { claim, sources, support }: SupportedClaim,
): Doubt | null {
  const answer = verdict.criteria.find(({ id }) => id === criterion);
  if (answer?.met) return null;
  const failures = verdict.failures
    .map(({ text }) => text)
    .filter((text) => new RegExp(`\\b${criterion}\\b`).test(text));
  return { claim, sources, support, objection: oneLine([answer?.reason, ...failures].join(" ")) };
}

/** The same claim with no new quote. No new critic is asked about that. */
export function repeats(finding: SupportedClaim, earlier: SupportedClaim): boolean {
  const words = ({ claim }: SupportedClaim): string => [...wordsOf(claim)].join(" ");
  return words(finding) === words(earlier) && finding.support.every((quote) => earlier.support.includes(quote));
}

/** The objections that a critic must close before it finds these sources independent. */
export function objectionsTo({ sources }: SupportedClaim, doubts: Doubt[]): string[] {
  const related = doubts.filter((doubt) => doubt.sources.filter((source) => sources.includes(source)).length > 1);
  return [...new Set(related.map(({ claim, objection }) => `Of ${JSON.stringify(oneLine(claim))}: ${objection}`))];
}
