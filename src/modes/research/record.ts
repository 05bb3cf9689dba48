import { failedSources, sourcesOf } from "../../engine/sources.ts";
import { strayFigures } from "../../evidence/prose/strays.ts";
import { CLAIM_STATUS, SOURCES_TO_VERIFY } from "../../evidence/standing.ts";
import {
  type Evidence,
  evidenceOf,
  type Finding,
  findingsOf,
  harvestOf,
  hypothesisOf,
  type ResearchScene,
  stored,
  type Trial,
  trialsOf,
  userText,
} from "./memory.ts";
import type { Claim, Findings } from "./report/index.ts";
import type { Hypothesis } from "./results.ts";

const COMMENT = /(?:^|\s)(?:#|\/\/).*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""/g;

/** All that the session has established, from which the knowledge base and the report are both made. */
export function recordOf(scene: ResearchScene): Findings {
  const { memory, state } = scene;
  const scope = stored(scene, "scope");
  const synthesis = memory.synthesis && stored(scene, "synthesis");
  const hypothesis = hypothesisOf(scene);
  return {
    question: scope.question,
    request: userText(scene),
    date: state.startedAt.slice(0, "YYYY-MM-DD".length),
    scope: {
      criterion: scope.truth_criterion,
      included: scope.in_scope,
      excluded: scope.out_of_scope,
      assumptions: scope.assumptions,
      survey: scope.kind === "survey",
    },
    angles: stored(scene, "angles").map(({ title }) => title),
    sources: sourcesOf(scene),
    ...findingsPart(scene, findingsOf(scene)),
    hypothesis: hypothesis && hypothesisPart(hypothesis),
    experiment: memory.trial && experimentPart(scene, stored(scene, "trial")),
    untested: memory.untested && stored(scene, "untested"),
    inferences: (synthesis?.inferences ?? []).map((inference, at) => ({ ...inference, id: `I${at + 1}` })),
    openQuestions: [
      ...new Set([
        ...(memory.findings ? stored(scene, "findings").questions : []),
        ...(synthesis?.open_questions ?? []),
      ]),
    ],
    droppedSources: failedSources(scene),
    droppedQuotes: harvestOf(scene).dropped,
    lostBranches: harvestOf(scene).lost,
    waivers: [
      ...Object.entries(state.caveats).flatMap(([key, text]) => (key.startsWith("lost ") ? [] : text)),
      ...earlierTrials(scene).map(
        ({ id, hypothesis, outcome }) =>
          `An earlier experiment, ${id} on ${hypothesis}, ended ${outcome.verdict}: ${outcome.reason}.`,
      ),
    ],
  };
}

/** A quote that contradicts a finding becomes a claim of its own, so that the report shows both sides. */
export function findingsPart(scene: ResearchScene, findings: Finding[]): Pick<Findings, "claims" | "contradictions"> {
  const evidence = evidenceOf(scene);
  const contradictions = findings
    .flatMap(({ id, contradictions }) =>
      contradictions.map((each) => ({ text: each.question, claims: [id, each.evidence] })),
    )
    .map((contradiction, at) => ({ ...contradiction, id: `X${at + 1}` }));
  const claims = findings.map(
    ({ id, claim, tag, support, independent, doubted }): Claim => ({
      id,
      text: claim,
      status: CLAIM_STATUS[tag],
      quotes: evidence.filter((each) => support.includes(each.id)).map(quoteOf),
      ...(tag === "HYPOTHESIS" && {
        reason: doubted
          ? `a critic found fewer than ${SOURCES_TO_VERIFY} independent works among its sources`
          : `${independent} of the ${SOURCES_TO_VERIFY} independent sources that would verify it`,
      }),
    }),
  );
  const dissent = evidence
    .filter(({ id }) => contradictions.some(({ claims }) => claims.includes(id)))
    .map(
      (each): Claim => ({
        id: each.id,
        // No later worker can reword it, so where it has a figure that its quote lacks, the quote stands for it.
        text: strayFigures(each.claim, each.quote, "").length > 0 ? each.quote : each.claim,
        status: "hypothesis",
        quotes: [quoteOf(each)],
        reason: "one source, which contradicts a finding",
      }),
    );
  return { claims: [...claims, ...dissent], contradictions };
}

export function hypothesisPart(hypothesis: Hypothesis & { id: string }): Findings["hypothesis"] {
  const { id, statement, refuted_if, evidence } = hypothesis;
  return { id, text: statement, refutedIf: refuted_if, evidence };
}

/** Those that the person went back over. */
export function earlierTrials(scene: ResearchScene): Trial[] {
  const current = scene.memory.trial && stored(scene, "trial").id;
  return trialsOf(scene).filter(({ id }) => id !== current);
}

function experimentPart(
  scene: ResearchScene,
  { id, design, script, by, outcome, outputs }: Trial,
): Findings["experiment"] {
  const code = (by === "runtime" && design.script?.code.replace(COMMENT, "")) || "";
  const printed = new Map(outputs.map((ref) => [ref.hash, ref]));
  const analysis = scene.memory.analysis && stored(scene, "analysis");
  return {
    id,
    procedure: scene.world.render("research/procedure", design).trim(),
    command: by === "runtime" && script ? script.command : null,
    metric: design.metric,
    outcome,
    recorded: [code, ...[...printed.values()].map((ref) => scene.read(ref))].join("\n"),
    analysis: analysis && [...analysis.observations, ...analysis.limits].join(" "),
  };
}

function quoteOf({ source, quote, page }: Evidence): Claim["quotes"][number] {
  return { source, text: quote, page };
}
