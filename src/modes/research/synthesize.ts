import { gateSteps, gateVerdicts } from "../../engine/gate.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { excerpt } from "../../evidence/command.ts";
import { fenced } from "../../protocol/text.ts";
import { domain, inlineOrPath, scopeText } from "./documents.ts";
import { knowledgeProblems, recordKnowledge } from "./knowledge.ts";
import { keepJson, type Memory, type ResearchScene, type ResearchTurn, ROLE, stored } from "./memory.ts";
import { recordOf } from "./record.ts";
import { citables } from "./report/citable.ts";
import { attributionProblems, citableList, figureProblems, sourceCount } from "./report/index.ts";
import { Synthesized } from "./results.ts";
import { firstOutput, outputPaths } from "./trial.ts";

const CRITERIA = [
  "No wrong data: each inference follows from the entries that it cites, and says no more than they do.",
  "No counter-evidence on record is ignored, and no inference goes against an experiment's result.",
  "The inferences say where the conclusion stops holding, including any way in which an experiment falls short of testing its hypothesis.",
  "No critical gap: no evidence is missing that further sources could supply and that would probably change the answer. A gap that an inference or an open question admits is not critical.",
];
/** The criterion that only more sources can mend. */
const GAP = `C${CRITERIA.length}`;

export const synthesisSteps: Steps<Memory> = {
  synthesize: {
    kind: "decide",
    phase: "SYNTHESIZE",
    decide(turn) {
      turn.remember("synthesis", null);
      listEntries(turn);
      return "write";
    },
    routes: { write: "synthesize.write" },
  },
  "synthesize.write": worker<Memory, Synthesized>({
    title: "Drawing conclusions",
    phase: "SYNTHESIZE",
    role: ROLE,
    template: "research/synthesize",
    data(scene) {
      const { gap, untested } = scene.memory;
      return {
        scope: scopeText(scene),
        entries: inlineOrPath(scene, kept(scene, "entryList")),
        output: outputPaths(scene)[0],
        untested: untested && stored(scene, "untested"),
        gap: gap && scene.pathOf(gap),
      };
    },
    result: Synthesized,
    check: inferenceProblems,
    accept(turn, synthesis) {
      keepJson(turn, "synthesis", synthesis);
      recordKnowledge(turn);
      return "written";
    },
    routes: { written: "critique" },
  }),
  ...gateSteps<Memory>("critique", {
    subject: "the conclusions",
    id: "CRITIQUE_LIBRE",
    phase: "CRITIQUE",
    criteria: () => CRITERIA,
    artifacts: (scene) => [kept(scene, "synthesis"), kept(scene, "findings")],
    show: critiqueShown,
    domain,
    author: "critique.failed",
    onward: "document",
  }),
  "critique.failed": {
    kind: "decide",
    decide(turn) {
      const [verdict] = gateVerdicts(turn, "critique");
      if (turn.memory.gap || !verdict?.criteria.some(({ id, met }) => id === GAP && !met)) return "synthesize";
      turn.remember("gap", turn.keep("gap.md", verdict.failures.map(({ text }) => `- ${text}\n`).join("")));
      turn.remember("errand", "gap");
      return "retrieve";
    },
    routes: { retrieve: "retrieve", synthesize: "synthesize" },
  },
};

/** Stores what may be cited, for a prompt to show or point at. */
export function listEntries(turn: ResearchTurn): void {
  turn.remember("entryList", turn.keep("entries.md", `${citableList(recordOf(turn))}\n`));
}

function inferenceProblems(scene: ResearchScene, synthesis: Synthesized): string[] {
  const record = recordOf(scene);
  const statuses = new Map(citables(record).map(({ id, status }) => [id, status]));
  const inferences = synthesis.inferences.map((inference, at) => ({ ...inference, id: `I${at + 1}` }));
  const problems = inferences.flatMap(({ evidence }, at) =>
    evidence.flatMap((id) => {
      if (statuses.get(id) === "refuted")
        return `inferences[${at}]: ${id} is refuted, so it is no evidence. Cite ${record.experiment?.id}, which refuted it.`;
      return statuses.has(id)
        ? []
        : `inferences[${at}]: ${id} is not in the list of entries. An inference is no evidence.`;
    }),
  );
  for (const { id, status, text, backing, quotes } of citables({ ...record, inferences }))
    if (status === "inference")
      problems.push(
        ...figureProblems(text, backing, record.request, `the evidence of ${id}`, sourceCount([{ quotes }])),
      );
  // Once on record, an invented reference would be printed, and would pass the report's own check.
  for (const text of [...inferences.map(({ text }) => text), ...synthesis.open_questions])
    problems.push(...attributionProblems(record, text));
  return problems.length > 0 ? problems : knowledgeProblems(scene, { inferences });
}

function critiqueShown(scene: ResearchScene): string {
  const record = recordOf(scene);
  const trial = scene.memory.trial && stored(scene, "trial");
  return scene.world.render("research/critique-shown", {
    scope: scopeText(scene),
    entries: citableList({ ...record, inferences: [] }),
    inferences: record.inferences.map((inference) => ({ ...inference, evidence: inference.evidence.join(", ") })),
    untested: record.untested,
    analysis: record.experiment?.analysis,
    script: trial?.script && fenced(excerpt(scene.read(scene.accepted(trial.script.path)))),
    output: firstOutput(scene),
  });
}
