import { gateSteps } from "../../engine/gate.ts";
import { setCaveat } from "../../engine/lifecycle.ts";
import { kept } from "../../engine/memory.ts";
import { type JudgeStep, judge, type Steps, worker } from "../../engine/mode.ts";
import { sourcesOf } from "../../engine/sources.ts";
import { isQuick } from "../../engine/turn.ts";
import { doubtIn, objectionsTo, repeats } from "../../evidence/independence/doubts.ts";
import { independenceCriterion } from "../../evidence/standing.ts";
import type { Verdict } from "../../protocol/verdict.ts";
import { domain, findingsShown, findingsText, inlineOrPath, questionOf } from "./documents.ts";
import { findingProblems, pinnedFindings, solidFindings, tagFindings } from "./findings.ts";
import { knowledgeProblems, recordKnowledge } from "./knowledge.ts";
import {
  doubtsOf,
  type Finding,
  findingsOf,
  isSurvey,
  isTried,
  keepJson,
  type Memory,
  type ResearchScene,
  type ResearchTurn,
  ROLE,
  stored,
  userText,
} from "./memory.ts";
import { findingsPart } from "./record.ts";
import { claimFigureProblems } from "./report/index.ts";
import { Triangulated } from "./results.ts";

const FINDINGS_A_CALL = 10;

const CRITERIA = [
  "Each quote, read in its context, supports the claim that it stands under. It need not use the same words.",
  "Each figure in a claim means what it means in the quotes, and any working, such as (= 120 / 80), suits the claim. With no figure, this is met.",
  "Where a claim names a primary source, that source is the authority on the claim, such as a product's own manual or the original study. With no such claim, this is met.",
];

const REVIEW = "triangulate.review";
const gate = gateSteps<Memory>(REVIEW, {
  subject: "the claims",
  id: "GATE_2",
  phase: "TRIANGULATE",
  branches: (scene) => [...batches(scene).keys()],
  criteria: (scene) => [
    ...CRITERIA,
    ...toVerify(scene).map((each) => independenceCriterion(each.id, objectionsTo(each, doubtsOf(scene)))),
  ],
  artifacts: (scene) => [kept(scene, "findings")],
  show: (scene) => findingsShown(scene, batchOf(scene)),
  domain,
  author: "triangulate",
  onward: "triangulated",
});
const critic = gate[REVIEW] as JudgeStep<Memory, Verdict>;

export const triangulateSteps: Steps<Memory> = {
  triangulate: worker<Memory, Triangulated>({
    title: "Weighing each claim against its sources",
    phase: "TRIANGULATE",
    role: ROLE,
    template: "research/triangulate",
    data: (scene) => ({
      question: questionOf(scene),
      most: isQuick(scene) ? FINDINGS_A_CALL : 3 * FINDINGS_A_CALL,
      evidence: inlineOrPath(scene, kept(scene, "evidenceList")),
      earlier: scene.memory.findings && scene.pathOf(scene.memory.findings),
      pinned: pinnedFindings(scene).map(({ id }) => id),
    }),
    result: Triangulated,
    check(scene, result) {
      const problems = findingProblems(scene, result);
      if (problems.length > 0) return problems;
      const part = findingsPart(scene, tagFindings(scene, result));
      const figures = claimFigureProblems(
        { ...part, sources: sourcesOf(scene), request: userText(scene) },
        pinnedFindings(scene),
      );
      if (figures.length > 0) return figures;
      return knowledgeProblems(scene, { ...part, openQuestions: result.open_questions, inferences: [] });
    },
    accept(turn, result) {
      keepJson(turn, "findings", { findings: tagFindings(turn, result), questions: result.open_questions });
      turn.remember("doubted", turn.memory.doubted ?? null);
      turn.remember("synthesis", null);
      return "written";
    },
    routes: { written: REVIEW },
  }),
  ...gate,
  [REVIEW]: judge<Memory, Verdict>({
    ...critic,
    accept(turn, verdict, action) {
      recordDoubts(turn, verdict, action.heard ?? 0);
      return critic.accept(turn, verdict, action);
    },
  }),
  triangulated: {
    kind: "decide",
    decide(turn) {
      // An override moves the phase on, and verifies nothing.
      if (turn.memory.doubted && turn.state.caveats[REVIEW]) {
        const { findings, questions } = stored(turn, "findings");
        keepJson(turn, "findings", { findings: tagFindings(turn, { findings }, true), questions });
      }
      recordKnowledge(turn);
      turn.remember("findingList", turn.keep("findings.md", findingsText(turn, solidFindings(turn))));
      if (solidFindings(turn).length === 0) return "barren";
      setCaveat(turn, "barren", null);
      if (!isSurvey(turn)) return isTried(turn) ? "synthesize" : "propose";
      turn.log("phase_complete", "PROPOSE, EXPERIMENT and ANALYZE do not apply to a survey.", "not applicable");
      return "synthesize";
    },
    routes: { propose: "propose", synthesize: "synthesize", barren: "barren" },
  },
};

/** Records each finding whose sources this critic did not find independent, and lifts each doubt that it closed. */
function recordDoubts(turn: ResearchTurn, verdict: Verdict, heard: number): void {
  const judged = toVerify(turn);
  const earlier = doubtsOf(turn);
  const answers = judged.map((finding, at) => doubtIn(verdict, `C${CRITERIA.length + at + 1}`, finding));
  const closed = verdict.verdict === "HUMAN_REQUIRED" ? [] : judged.filter((_, at) => !answers[at]);
  const open = earlier.filter((doubt) => !closed.some((finding) => repeats(finding, doubt)));
  const raised = answers.flatMap((doubt) => (doubt ? { ...doubt, heard } : []));
  if (raised.length > 0 || open.length < earlier.length) keepJson(turn, "doubted", [...open, ...raised]);
}

function toVerify(scene: ResearchScene): Finding[] {
  return batchOf(scene).filter(({ tag }) => tag === "VERIFIED");
}

function batchOf(scene: ResearchScene): Finding[] {
  return batches(scene).get(scene.branch) ?? findingsOf(scene);
}

function batches(scene: ResearchScene): Map<string, Finding[]> {
  const findings = findingsOf(scene);
  return new Map(
    Array.from({ length: Math.ceil(findings.length / FINDINGS_A_CALL) }, (_, at) => [
      `batch-${at + 1}`,
      findings.slice(at * FINDINGS_A_CALL, (at + 1) * FINDINGS_A_CALL),
    ]),
  );
}
