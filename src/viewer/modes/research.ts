import { type Source, sourcesOf, sourceText } from "../../engine/sources.ts";
import { contextOf, findQuote } from "../../evidence/quote.ts";
import {
  type Evidence,
  findingsOf,
  harvestOf,
  hypothesesOf,
  type ResearchScene,
  stored,
  trialsOf,
} from "../../modes/research/memory.ts";
import { criterionText } from "../../modes/research/metric.ts";
import { plural } from "../../protocol/text.ts";
import { fail, pass, pending } from "./badge.ts";

const VERDICTS = { verified: pass, refuted: fail, inconclusive: pending };

export function researchPanel(scene: ResearchScene): object {
  const { evidence, dropped } = harvestOf(scene);
  const sources = sourcesOf(scene);
  const quoted = (id: string, doubt: string | null = null): object[] =>
    evidence.filter((each) => each.id === id).map((each) => ({ ...quoteOf(scene, each, sources), doubt }));
  const findings = findingsOf(scene);
  const weighed = new Set(findings.flatMap((each) => [...each.support, ...each.contradictions.map((c) => c.evidence)]));
  return {
    question: scene.memory.scope && stored(scene, "scope").question,
    counts: `${plural(evidence.length, "quote")} checked, ${plural(sources.length, "source")} kept`,
    claims: [
      ...findings.map(({ id, claim, tag, independent, doubted, support, contradictions }) => ({
        id,
        claim,
        badge: tag === "HYPOTHESIS" ? pending(tag) : pass(tag),
        basis: doubted ? "a critic found its sources not independent" : plural(independent, "independent source"),
        contested: contradictions.length > 0,
        quotes: [
          ...support.flatMap((each) => quoted(each)),
          ...contradictions.flatMap((each) => quoted(each.evidence, each.question)),
        ],
      })),
      ...evidence
        .filter(({ id }) => !weighed.has(id))
        .map(({ id, claim }) => ({ id, claim, badge: pending("quoted"), basis: "in no finding", quotes: quoted(id) })),
    ],
    dropped,
    hypotheses: hypothesesShown(scene),
  };
}

function quoteOf(scene: ResearchScene, evidence: Evidence, sources: Source[]): object {
  const source = sources.find(({ id }) => id === evidence.source);
  const { context, page } = evidence;
  const span = findQuote(context, evidence.quote) ?? (source && spanBySource(sourceText(scene, source), evidence));
  return {
    id: evidence.id,
    source: evidence.source,
    title: source?.title ?? "",
    location: source?.location ?? "",
    abstractOnly: source?.abstractOnly,
    page,
    before: span ? context.slice(0, span.start) : "",
    marked: span ? context.slice(span.start, span.end) : evidence.quote,
    after: span ? context.slice(span.end) : "",
  };
}

/** The kept context is on one line, where a quote that matched across line ends may no longer match. */
function spanBySource(text: string, { quote, context }: Evidence): { start: number; end: number } | null {
  const match = findQuote(text, quote);
  const passage = match && contextOf(text, match, 0);
  const start = passage ? context.indexOf(passage) : -1;
  return passage && start >= 0 ? { start, end: start + passage.length } : null;
}

function hypothesesShown(scene: ResearchScene): object[] {
  const trials = trialsOf(scene);
  return hypothesesOf(scene).map(({ id, statement }) => ({
    id,
    statement,
    trials: trials
      .filter(({ hypothesis }) => hypothesis === id)
      .map(({ id, design, outcome, by }) => ({
        id,
        badge: VERDICTS[outcome.verdict](outcome.verdict),
        criterion: criterionText(design.metric),
        values: outcome.values.map((value) => value ?? "none").join(", "),
        reason: outcome.reason,
        pasted: by === "person",
      })),
  }));
}
