import { kept, rememberAll } from "../../engine/memory.ts";
import type { Intake, Mode, Opening } from "../../engine/mode.ts";
import { topicOf } from "../../engine/mode.ts";
import { refused } from "../../protocol/fault.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { documentSteps, gist, negativeResults } from "./document.ts";
import { SOURCE_INDEX, sourceIndex } from "./documents.ts";
import { experimentSteps } from "./experiment.ts";
import { solidFindings } from "./findings.ts";
import { forgetTrial, hypothesisOf, isSurvey, type Memory, type ResearchTurn, stored } from "./memory.ts";
import { proposeSteps } from "./propose.ts";
import { retrieveSteps } from "./retrieve.ts";
import { scopeSteps } from "./scope.ts";
import { shortfallSteps } from "./shortfall.ts";
import { synthesisSteps } from "./synthesize.ts";
import { trialSteps } from "./trial.ts";
import { triangulateSteps } from "./triangulate.ts";

const UNTOUCHED: Omit<Memory, "request"> = {
  scope: null,
  angles: null,
  harvest: null,
  evidenceList: null,
  findings: null,
  findingList: null,
  proposal: null,
  council: null,
  experiment: null,
  trial: null,
  untested: null,
  analysis: null,
  entryList: null,
  synthesis: null,
  gap: null,
  report: null,
  draft: null,
  doubted: null,
  errand: "angles",
  rounds: 0,
  shortfallAsked: false,
  hypotheses: [],
  trials: [],
  repairs: 0,
};

export const research: Mode<Memory> = {
  name: "research",
  phases: {
    SCOPE: () => "Agree the question and what would settle it",
    DECOMPOSE: () => "Split the search into angles",
    RETRIEVE: () => "Find sources and quote them",
    TRIANGULATE: () => "Weigh each claim by its independent sources",
    PROPOSE: () => "State a hypothesis that could be refuted",
    EXPERIMENT: () => "Freeze a metric and measure it",
    ANALYZE: () => "Compare the result with the threshold",
    SYNTHESIZE: () => "Draw inferences from the record",
    CRITIQUE: () => "Have the conclusion challenged",
    DOCUMENT: () => "Write the report",
  },
  gates: ["GATE_1", "GATE_2", "GATE_3"],
  optionalGates: ["GATE_3"],
  takesSources: true,
  open,
  request: (scene) => kept(scene, "request"),
  redo,
  gist,
  rejudge(turn, paths) {
    const { experiment, trial, untested } = turn.memory;
    const waiting = experiment && !trial && !untested && stored(turn, "experiment").script;
    return waiting && paths.includes(waiting.path) ? "experiment.confirm" : null;
  },
  views: (scene) =>
    Object.entries({ [SOURCE_INDEX]: sourceIndex(scene), "negative_results.md": negativeResults(scene) }).flatMap(
      ([name, text]) => (text ? { path: sessionPath(scene.state.id, name), text } : []),
    ),
  audit: async () => (await import("./audit.ts")).audit,
  start: "scope",
  steps: {
    ...scopeSteps,
    ...retrieveSteps,
    ...shortfallSteps,
    ...triangulateSteps,
    ...proposeSteps,
    ...experimentSteps,
    ...trialSteps,
    ...synthesisSteps,
    ...documentSteps,
  },
};

function open({ text }: Intake): Opening<Memory> {
  return {
    topic: topicOf(text),
    begin(turn) {
      rememberAll(turn, { ...UNTOUCHED, request: turn.store("request.md", text) });
    },
  };
}

/** Checked quotes and finished trials outlive any redo. */
function redo(turn: ResearchTurn, phase: string): string {
  if (["SCOPE", "DECOMPOSE", "RETRIEVE"].includes(phase)) {
    turn.remember("errand", "angles");
    turn.remember("shortfallAsked", false);
    turn.remember("gap", null);
  }
  if (["SCOPE", "DECOMPOSE", "RETRIEVE", "TRIANGULATE"].includes(phase)) return startOver(turn, phase);
  if (phase === "PROPOSE" && !isSurvey(turn) && solidFindings(turn).length > 0) return startOver(turn, phase);
  if (phase === "EXPERIMENT" && hypothesisOf(turn)) {
    forgetTrial(turn);
    return "experiment";
  }
  if (phase === "ANALYZE" && turn.memory.trial) return "analyze";
  if (["SYNTHESIZE", "CRITIQUE", "DOCUMENT"].includes(phase)) return phase.toLowerCase();
  throw refused(`${phase} did not apply to this session, so it cannot be redone. Redo an earlier phase.`);
}

function startOver(turn: ResearchTurn, phase: string): string {
  forgetTrial(turn);
  turn.remember("proposal", null);
  turn.remember("council", null);
  return phase.toLowerCase();
}
