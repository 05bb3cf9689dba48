import { gateSteps } from "../../engine/gate.ts";
import { setCaveat } from "../../engine/lifecycle.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { domain, findingsShown, findingsText, inlineOrPath, questionOf } from "./documents.ts";
import { findingProblems, pinnedFindings, solidFindings, tagFindings } from "./findings.ts";
import { knowledgeProblems, recordKnowledge } from "./knowledge.ts";
import {
  type Finding,
  findingsOf,
  isSurvey,
  isTried,
  keepJson,
  type Memory,
  type ResearchScene,
  ROLE,
} from "./memory.ts";
import { findingsPart } from "./record.ts";
import { Triangulated } from "./results.ts";

const FINDINGS_A_CALL = 10;

const CRITERIA = [
  "Each quote, read in its context, supports the claim that it stands under. It need not use the same words.",
  "Where a claim is counted as VERIFIED, nothing shown says that its sources only repeat one origin. With no such claim, this is met.",
  "Where a claim names a primary source, that source is the authority on the claim, such as a product's own manual or the original study. With no such claim, this is met.",
];

export const triangulateSteps: Steps<Memory> = {
  triangulate: worker<Memory, Triangulated>({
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
      return knowledgeProblems(scene, { ...part, openQuestions: result.open_questions, inferences: [] });
    },
    accept(turn, result) {
      keepJson(turn, "findings", { findings: tagFindings(turn, result), questions: result.open_questions });
      turn.remember("synthesis", null);
      return "written";
    },
    routes: { written: "triangulate.review" },
  }),
  ...gateSteps<Memory>("triangulate.review", {
    id: "GATE_2",
    phase: "TRIANGULATE",
    branches: (scene) => [...batches(scene).keys()],
    criteria: () => CRITERIA,
    artifacts: (scene) => [kept(scene, "findings")],
    show: (scene) => findingsShown(scene, batches(scene).get(scene.branch) ?? findingsOf(scene)),
    domain,
    author: "triangulate",
    onward: "triangulated",
  }),
  triangulated: {
    kind: "decide",
    decide(turn) {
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

function batches(scene: ResearchScene): Map<string, Finding[]> {
  const findings = findingsOf(scene);
  return new Map(
    Array.from({ length: Math.ceil(findings.length / FINDINGS_A_CALL) }, (_, at) => [
      `batch-${at + 1}`,
      findings.slice(at * FINDINGS_A_CALL, (at + 1) * FINDINGS_A_CALL),
    ]),
  );
}
