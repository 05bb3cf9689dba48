import { sourcesOf, sourceText } from "../../engine/sources.ts";
import { independentGroups } from "../../evidence/independence.ts";
import { type Evidence, evidenceOf, type Finding, findingsOf, hypothesisOf, type ResearchScene } from "./memory.ts";
import type { Triangulated } from "./results.ts";

const SOURCES_TO_VERIFY = 3;

/** Gives each finding the tag that its sources earn. */
export function tagFindings(scene: ResearchScene, { findings }: Triangulated): Finding[] {
  const evidence = evidenceOf(scene);
  const quoted = sourcesOf(scene).filter(({ id }) => evidence.some(({ source }) => source === id));
  const compared = quoted.map((source) => ({ ...source, text: sourceText(scene, source) }));
  const groups = independentGroups(compared);
  // A site that mirrors three works joins them in one group, so a group's members are compared again without the rest.
  const countIn = (group: string[], sources: string[]): number => {
    const members = compared.filter(({ id }) => group.includes(id) && sources.includes(id));
    return members.length < 2 ? members.length : independentGroups(members).length;
  };
  return findings.map((finding) => {
    const sources = sourcesBehind(evidence, finding.support);
    const independent = groups.reduce((sum, group) => sum + countIn(group, sources), 0);
    const tag = independent >= SOURCES_TO_VERIFY ? "VERIFIED" : finding.primary_source ? "FACT" : "HYPOTHESIS";
    return { ...finding, sources, independent, tag };
  });
}

export function findingProblems(scene: ResearchScene, { findings }: Triangulated): string[] {
  const evidence = evidenceOf(scene);
  const problems = findings.flatMap(({ id, support, contradictions, primary_source }, at) => {
    const against = contradictions.map((contradiction) => contradiction.evidence);
    const faults = [
      ...[...support, ...against]
        .filter((cited) => !evidence.some((quote) => quote.id === cited))
        .map((cited) => `${cited} is no checked quote. Only the ids in the evidence, such as P1, count.`),
      ...against.filter((cited) => support.includes(cited)).map((cited) => `${cited} is both for and against it.`),
    ];
    if (!/^F\d+$/.test(id) || findings.findIndex((other) => other.id === id) < at)
      faults.push("give it an id of its own: F and a number.");
    if (primary_source && !sourcesBehind(evidence, support).includes(primary_source))
      faults.push("primary_source must be the id of a source that its support quotes, such as S1, or null.");
    return faults.map((fault) => `Finding ${id}: ${fault}`);
  });
  const moved = pinnedFindings(scene).filter(({ id, claim }) => findings.find((now) => now.id === id)?.claim !== claim);
  return [
    ...(findings.length === 0 ? ["There is no finding. Give at least one, even if a single quote supports it."] : []),
    ...problems,
    ...moved.map(
      ({ id, claim }) => `The hypothesis rests on ${id}. Keep it, with this claim: ${JSON.stringify(claim)}`,
    ),
  ];
}

/** The findings that the hypothesis cites, whose ids must go on meaning the same. */
export function pinnedFindings(scene: ResearchScene): Finding[] {
  const cited = hypothesisOf(scene)?.evidence ?? [];
  return findingsOf(scene).filter(({ id }) => cited.includes(id));
}

/** What may be built on: verified, or stated by a primary source. */
export function solidFindings(scene: ResearchScene): Finding[] {
  return findingsOf(scene).filter(({ tag }) => tag !== "HYPOTHESIS");
}

function sourcesBehind(evidence: Evidence[], support: string[]): string[] {
  return [...new Set(evidence.filter(({ id }) => support.includes(id)).map(({ source }) => source))];
}
