import { sourcesOf, sourceText } from "../../engine/sources.ts";
import { earnedTag, independenceAmong } from "../../evidence/standing.ts";
import { inventionProblems } from "./attribution.ts";
import { type Evidence, evidenceOf, type Finding, findingsOf, hypothesisOf, type ResearchScene } from "./memory.ts";
import type { Triangulated } from "./results.ts";

/** Gives each finding the tag that its sources earn. */
export function tagFindings(scene: ResearchScene, { findings }: Triangulated): Finding[] {
  const evidence = evidenceOf(scene);
  const quoted = sourcesOf(scene).filter(({ id }) => evidence.some(({ source }) => source === id));
  const count = independenceAmong(quoted.map((source) => ({ ...source, text: sourceText(scene, source) })));
  return findings.map((finding) => {
    const sources = sourcesBehind(evidence, finding.support);
    const independent = count(sources);
    return { ...finding, sources, independent, tag: earnedTag(independent, Boolean(finding.primary_source)) };
  });
}

export function findingProblems(scene: ResearchScene, { findings, open_questions }: Triangulated): string[] {
  const evidence = evidenceOf(scene);
  const pinned = new Set(pinnedFindings(scene).map(({ claim }) => claim));
  const problems = findings.flatMap(({ id, claim, support, contradictions, primary_source }, at) => {
    const against = contradictions.map((contradiction) => contradiction.evidence);
    const faults = [
      ...[...support, ...against]
        .filter((cited) => !evidence.some((quote) => quote.id === cited))
        .map((cited) => `${cited} is no checked quote. Only the ids in the evidence, such as P1, count.`),
      ...against.filter((cited) => support.includes(cited)).map((cited) => `${cited} is both for and against it.`),
      // A pinned claim may not be reworded.
      ...inventionProblems(scene, [
        ...(pinned.has(claim) ? [] : [claim]),
        ...contradictions.map((each) => each.question),
      ]),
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
    ...inventionProblems(scene, open_questions).map((fault) => `open_questions: ${fault}`),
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
