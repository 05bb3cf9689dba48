import {
  type Doubt,
  earnedTag,
  independenceAmong,
  isOwnOutput,
  repeats,
  SOURCES_TO_VERIFY,
} from "cs-scientist/evidence";
import type { Source } from "cs-scientist/mode";
import { inventionProblems } from "./attribution.ts";
import type { Triangulated } from "./results.ts";
import { type Ctx, doubtsOf, type Evidence, evidenceOf, type Finding, findingsOf, hypothesisOf } from "./state.ts";

/** Once the user has spoken, a doubted finding may go to a critic again. */
export function standingDoubts(ctx: Ctx): Doubt[] {
  return doubtsOf(ctx).filter(({ heard }) => heard === ctx.session.remarks.length);
}

/** Gives each finding the tag that its sources earn. A VERIFIED one has yet to pass its critic. */
export function tagFindings(ctx: Ctx, findings: Triangulated["findings"], doubts = standingDoubts(ctx)): Finding[] {
  const evidence = evidenceOf(ctx);
  const quoted = quotedSources(ctx);
  const count = independenceAmong(quoted);
  return findings.map((finding) => {
    const sources = sourcesBehind(evidence, finding.support);
    const independent = count(sources);
    const primary = quoted.some((source) => source.id === finding.primary_source && !isOwnOutput(source));
    const doubted = doubts.some((doubt) => repeats({ ...finding, sources }, doubt));
    if (doubted && independent >= SOURCES_TO_VERIFY)
      return { ...finding, sources, independent, doubted, tag: earnedTag(0, primary) };
    return { ...finding, sources, independent, tag: earnedTag(independent, primary) };
  });
}

function quotedSources(ctx: Ctx): (Omit<Source, "text"> & { text: string })[] {
  const evidence = evidenceOf(ctx);
  return ctx
    .sources()
    .filter(({ id }) => evidence.some(({ source }) => source === id))
    .map((source) => ({ ...source, text: ctx.sourceText(source) }));
}

export function findingProblems(ctx: Ctx, { findings, open_questions }: Triangulated): string[] {
  const evidence = evidenceOf(ctx);
  const pinned = new Set(pinnedFindings(ctx).map(({ claim }) => claim));
  const problems = findings.flatMap(({ id, claim, support, contradictions, primary_source }, at) => {
    const against = contradictions.map((contradiction) => contradiction.evidence);
    const faults = [
      ...[...support, ...against]
        .filter((cited) => !evidence.some((quote) => quote.id === cited))
        .map((cited) => `${cited} is no checked quote. Only the ids in the evidence, such as P1, count.`),
      ...against.filter((cited) => support.includes(cited)).map((cited) => `${cited} is both for and against it.`),
      // A pinned claim may not be reworded.
      ...inventionProblems(ctx, [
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
  const moved = pinnedFindings(ctx).filter(({ id, claim }) => findings.find((now) => now.id === id)?.claim !== claim);
  return [
    ...(findings.length === 0 ? ["There is no finding. Give at least one, even if a single quote supports it."] : []),
    ...problems,
    ...inventionProblems(ctx, open_questions).map((fault) => `open_questions: ${fault}`),
    ...moved.map(
      ({ id, claim }) => `The hypothesis rests on ${id}. Keep it, with this claim: ${JSON.stringify(claim)}`,
    ),
  ];
}

/** The findings that the hypothesis cites, whose ids must go on meaning the same. */
export function pinnedFindings(ctx: Ctx): Finding[] {
  const cited = hypothesisOf(ctx)?.evidence ?? [];
  return findingsOf(ctx).filter(({ id }) => cited.includes(id));
}

/** What may be built on: verified, or stated by a primary source. */
export function solidFindings(ctx: Ctx): Finding[] {
  return findingsOf(ctx).filter(({ tag }) => tag !== "HYPOTHESIS");
}

function sourcesBehind(evidence: Evidence[], support: string[]): string[] {
  return [...new Set(evidence.filter(({ id }) => support.includes(id)).map(({ source }) => source))];
}
