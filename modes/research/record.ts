import { CLAIM_STATUS, SOURCES_TO_VERIFY, strayFigures } from "cs-scientist/evidence";
import type { Claim, ResearchRecord } from "./report/record.ts";
import {
  type Ctx,
  type Evidence,
  evidenceOf,
  type Finding,
  findingsOf,
  hypothesisOf,
  isLight,
  type Proposal,
  questionOf,
  retrievedOf,
  type Trial,
  userText,
} from "./state.ts";

const COMMENT = /(?:^|\s)(?:#|\/\/).*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""/g;

/** All that the session has established, from which the knowledge base and the report are both made. */
export function recordOf(ctx: Ctx): ResearchRecord {
  const { state, session } = ctx;
  const scope = state.scope && ctx.json(state.scope);
  const synthesis = state.synthesis && ctx.json(state.synthesis);
  const hypothesis = hypothesisOf(ctx);
  return {
    question: questionOf(ctx),
    request: userText(ctx),
    date: session.startedAt.slice(0, "YYYY-MM-DD".length),
    scope: scope && {
      criterion: scope.truth_criterion,
      included: scope.in_scope,
      excluded: scope.out_of_scope,
      assumptions: scope.assumptions,
      survey: scope.kind === "survey",
    },
    angles: state.angles ? ctx.json(state.angles).map(({ title }) => title) : [],
    sources: ctx.sources(),
    ...findingsPart(ctx, findingsOf(ctx)),
    hypothesis: hypothesis && hypothesisPart(hypothesis),
    experiment: state.trial && experimentPart(ctx, ctx.json(state.trial)),
    untested: state.untested && ctx.json(state.untested),
    inferences: (synthesis?.inferences ?? []).map((inference, at) => ({ ...inference, id: `I${at + 1}` })),
    openQuestions: [
      ...new Set([...(state.findings ? ctx.json(state.findings).questions : []), ...(synthesis?.open_questions ?? [])]),
    ],
    droppedSources: ctx.failedSources(),
    droppedQuotes: retrievedOf(ctx).dropped,
    lostBranches: retrievedOf(ctx).lost,
    waivers: [
      ...Object.entries(session.caveats).flatMap(([key, text]) => (key.startsWith("lost ") ? [] : text)),
      ...earlierTrials(ctx).map(
        ({ id, hypothesis, outcome }) =>
          `An earlier experiment, ${id} on ${hypothesis}, ended ${outcome.verdict}: ${outcome.reason}.`,
      ),
    ],
  };
}

/**
 * A quote that contradicts a finding becomes a claim of its own, so that the report shows both sides. On the light way,
 * so does an angle's claim that no finding took up.
 */
export function findingsPart(ctx: Ctx, findings: Finding[]): Pick<ResearchRecord, "claims" | "contradictions"> {
  const evidence = evidenceOf(ctx);
  const contradictions = findings
    .flatMap(({ id, contradictions }) =>
      contradictions.map((each) => ({ text: each.question, claims: [id, each.evidence] })),
    )
    .map((contradiction, at) => ({ ...contradiction, id: `X${at + 1}` }));
  const claims = findings.map(
    (finding): Claim => ({
      id: finding.id,
      text: finding.claim,
      status: CLAIM_STATUS[finding.tag],
      quotes: evidence.filter(({ id }) => finding.support.includes(id)).map(quoteOf),
      reason: reasonFor(finding, isLight(ctx)),
    }),
  );
  const alone = evidence.flatMap((each): Claim[] => {
    const contradicts = contradictions.some(({ claims }) => claims.includes(each.id));
    const isLeft = isLight(ctx) && each.claim && !findings.some(({ support }) => support.includes(each.id));
    if (!contradicts && !isLeft) return [];
    // No later worker can reword it, so where it has a figure that its quote lacks, the quote stands for it.
    const text = each.claim && strayFigures(each.claim, each.quote, "").length === 0 ? each.claim : each.quote;
    const reason = `one source, which ${contradicts ? "contradicts a finding" : "no finding took up"}`;
    return [{ id: each.id, text, status: "hypothesis", quotes: [quoteOf(each)], reason }];
  });
  return { claims: [...claims, ...alone], contradictions };
}

function reasonFor(
  { tag, independent, doubted, unasked, contradictions, primary_source }: Finding,
  light: boolean,
): string | undefined {
  if (light && tag === "FACT") return `the model took ${primary_source} as the authority on this claim`;
  if (tag !== "HYPOTHESIS") return undefined;
  if (light && contradictions.length > 0) return "a quote stands against it";
  if (unasked) return "no critic has said whether its sources are different works";
  if (doubted) return `a critic found fewer than ${SOURCES_TO_VERIFY} independent works among its sources`;
  return `${independent} of the ${SOURCES_TO_VERIFY} independent sources that would verify it`;
}

export function hypothesisPart(hypothesis: Proposal): ResearchRecord["hypothesis"] {
  const { id, statement, refuted_if, evidence } = hypothesis;
  return { id, text: statement, refutedIf: refuted_if, evidence };
}

/** Those that the person went back over. */
export function earlierTrials(ctx: Ctx): Trial[] {
  const current = ctx.state.trial && ctx.json(ctx.state.trial).id;
  return ctx.state.trials.map(ctx.json).filter(({ id }) => id !== current);
}

function experimentPart(ctx: Ctx, { id, design, script, by, outcome, outputs }: Trial): ResearchRecord["experiment"] {
  const code = (by === "runtime" && design.script?.code.replace(COMMENT, "")) || "";
  const printed = new Map(outputs.map((ref) => [ref.hash, ref]));
  const analysis = ctx.state.analysis && ctx.json(ctx.state.analysis);
  return {
    id,
    procedure: `${design.procedure} Varied: ${design.independent_variable}. Control: ${design.control}.`,
    command: by === "runtime" && script ? script.command : null,
    metric: design.metric,
    outcome,
    recorded: [code, ...[...printed.values()].map(ctx.read)].join("\n"),
    analysis: analysis && [...analysis.observations, ...analysis.limits].join(" "),
  };
}

function quoteOf({ source, quote, page }: Evidence): Claim["quotes"][number] {
  return { source, text: quote, page };
}
