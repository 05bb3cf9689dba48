import { councilSteps } from "../../engine/council.ts";
import { gateSteps } from "../../engine/gate.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { inventionProblems } from "./attribution.ts";
import { domain, findingsText, hypothesisText, inlineOrPath, scopeText } from "./documents.ts";
import { solidFindings } from "./findings.ts";
import { knowledgeProblems, recordKnowledge } from "./knowledge.ts";
import { forgetTrial, keepJson, type Memory, type ResearchScene, ROLE, stored } from "./memory.ts";
import { hypothesisPart } from "./record.ts";
import { Proposed } from "./results.ts";

const CRITERIA = [
  "The hypothesis is falsifiable: it names an observation that would refute it.",
  "It is not circular: it does not assume what it sets out to show.",
  "It bears on the question and predicts something that its evidence does not already state, such as a measurement not yet made.",
];

export const proposeSteps: Steps<Memory> = {
  propose: worker<Memory, Proposed>({
    title: "Forming a hypothesis",
    phase: "PROPOSE",
    role: ROLE,
    template: "research/propose",
    data: (scene) => ({
      scope: scopeText(scene),
      findings: inlineOrPath(scene, kept(scene, "findingList")),
      council: !scene.memory.council,
    }),
    result: Proposed,
    check: proposalProblems,
    accept(turn, { hypothesis, council }) {
      if (hypothesis) keepJson(turn, "proposal", { ...hypothesis, id: nextId(turn) });
      else if (council) keepJson(turn, "council", council);
      return hypothesis ? "written" : "council";
    },
    routes: { written: "propose.review", council: "propose.council" },
  }),
  ...councilSteps<Memory>("propose.council", {
    brief: (scene) => stored(scene, "council").brief,
    options: (scene) => stored(scene, "council").options,
    onward: "propose",
  }),
  ...gateSteps<Memory>("propose.review", {
    subject: "the hypothesis",
    id: "GATE_3",
    phase: "PROPOSE",
    criteria: () => CRITERIA,
    artifacts: (scene) => [kept(scene, "proposal")],
    show(scene) {
      const cited = solidFindings(scene).filter(({ id }) => stored(scene, "proposal").evidence.includes(id));
      return [scopeText(scene), hypothesisText(scene), findingsText(scene, cited)].join("\n");
    },
    domain,
    author: "propose",
    onward: "proposed",
  }),
  proposed: {
    kind: "decide",
    decide(turn) {
      turn.append("hypotheses", kept(turn, "proposal"));
      forgetTrial(turn);
      recordKnowledge(turn);
      return "recorded";
    },
    routes: { recorded: "experiment" },
  },
};

function nextId({ memory }: ResearchScene): string {
  return `H${memory.hypotheses.length + 1}`;
}

function proposalProblems(scene: ResearchScene, { hypothesis, council }: Proposed): string[] {
  if (!hypothesis) return council && !scene.memory.council ? [] : ["Give a hypothesis."];
  const solid = solidFindings(scene).map(({ id }) => id);
  const weak = hypothesis.evidence.filter((id) => !solid.includes(id));
  if (weak.length > 0)
    return weak.map((id) => `${id} is no verified or primary finding, so it is no evidence. Use: ${solid.join(", ")}`);
  const invented = inventionProblems(scene, [hypothesis.statement, hypothesis.refuted_if]);
  if (invented.length > 0) return invented;
  return knowledgeProblems(scene, {
    hypothesis: hypothesisPart({ ...hypothesis, id: nextId(scene) }),
    experiment: null,
    inferences: [],
  });
}
