import { jsonAt, jsonFiles, kept } from "../../engine/memory.ts";
import type { Scene, Turn } from "../../engine/turn.ts";
import type { Doubt } from "../../evidence/independence/doubts.ts";
import type { Ref } from "../../protocol/action.ts";
import type { Inputs } from "./inputs.ts";
import type { MetricOutcome } from "./metric.ts";
import type { Report } from "./report/index.ts";
import type { Analyzed, Angle, Design, Hypothesis, Retrieved, Scope, Synthesized, Triangulated } from "./results.ts";

export const ROLE = "cs-scientist-research";

/** A claim whose quote the runtime found in its source. */
export type Evidence = Retrieved["claims"][number] & {
  id: string;
  page: number | null;
  context: string;
  /** Whom its source credits there. Absent in older sessions. */
  credits?: string[];
};

export interface Dropped {
  claim: string;
  source: string;
  reason: string;
}

/** What every RETRIEVE so far has brought. */
export interface Harvest {
  evidence: Evidence[];
  dropped: Dropped[];
  notFound: string[];
  lost: { branch: string; reason: string }[];
}

export type Finding = Triangulated["findings"][number] & {
  tag: "VERIFIED" | "FACT" | "HYPOTHESIS";
  sources: string[];
  /** The most that there can be: code saw no sign that any of these are one. */
  independent: number;
  /** Set when a critic found fewer than it takes. */
  doubted?: true;
};

export interface Script {
  path: string;
  command: string;
  /** The project files that it names, as they were when the person was asked. Absent in older sessions. */
  inputs?: Inputs;
}

export interface Experiment {
  id: string;
  hypothesis: string;
  design: Design;
  script: Script | null;
  /** Inputs that changed: since the person last saw the script, or in a trial while it ran. */
  changed?: string[];
}

/** An experiment that was run, with the raw output of each run. */
export interface Trial extends Experiment {
  by: "runtime" | "person";
  outputs: Ref[];
  outcome: MetricOutcome;
}

/** What each stored file holds. */
interface Kept {
  scope: Scope;
  angles: Angle[];
  harvest: Harvest;
  findings: { findings: Finding[]; questions: string[] };
  /** Each finding whose sources a critic did not find independent, with how many of the user's remarks it had heard. */
  doubted: (Doubt & { heard: number })[];
  /** The hypothesis that is before GATE_3, or has passed it and still answers the scope. */
  proposal: Hypothesis & { id: string };
  council: { brief: string; options: string[] };
  /** Frozen, and waiting to be run. */
  experiment: Experiment;
  /** The latest hypothesis's trial, or why it has none. */
  trial: Trial;
  untested: string;
  analysis: Analyzed;
  report: Report;
  synthesis: Synthesized;
}

/**
 * Stored as text. The lists are what prompts show, `gap` is what the free critique found missing,
 * and `draft` is report.md as its critic gets it.
 */
type Texts = "request" | "evidenceList" | "findingList" | "entryList" | "gap" | "draft";

export type Memory = { [Key in keyof Kept | Texts]: Ref | null } & {
  /** What the next RETRIEVE is for. */
  errand: "angles" | "supplied" | "gap";
  /** Counts every RETRIEVE, so that each gets new agents. */
  rounds: number;
  shortfallAsked: boolean;
  /** Each that passed GATE_3, and each trial. Neither list ever shrinks, so no result can be made to vanish. */
  hypotheses: Ref[];
  trials: Ref[];
  /** How often the frozen experiment's script has been sent back. */
  repairs: number;
};

export type ResearchScene = Scene<Memory>;
export type ResearchTurn = Turn<Memory>;

export const { stored, keepJson } = jsonFiles<Kept>();

export function harvestOf(scene: ResearchScene): Harvest {
  return scene.memory.harvest ? stored(scene, "harvest") : { evidence: [], dropped: [], notFound: [], lost: [] };
}

export function evidenceOf(scene: ResearchScene): Evidence[] {
  return harvestOf(scene).evidence;
}

export function findingsOf(scene: ResearchScene): Finding[] {
  return scene.memory.findings ? stored(scene, "findings").findings : [];
}

/** The one that the report will be about; null until it has passed GATE_3. */
export function hypothesisOf(scene: ResearchScene): Kept["proposal"] | null {
  const { proposal, hypotheses } = scene.memory;
  return proposal && proposal.path === hypotheses.at(-1)?.path ? stored(scene, "proposal") : null;
}

export function hypothesesOf(scene: ResearchScene): Kept["proposal"][] {
  return scene.memory.hypotheses.map((ref) => jsonAt<Kept["proposal"]>(scene, ref));
}

export function trialsOf(scene: ResearchScene): Trial[] {
  return scene.memory.trials.map((ref) => jsonAt<Trial>(scene, ref));
}

export function isTried({ memory }: ResearchScene): boolean {
  return memory.trial !== null || memory.untested !== null;
}

/** Earlier trials stay in `trials`. */
export function forgetTrial(turn: ResearchTurn): void {
  for (const key of ["experiment", "trial", "untested", "analysis", "synthesis"] as const) turn.remember(key, null);
  turn.remember("repairs", 0);
}

/** The request, and all that the user has said since. */
export function userText(scene: ResearchScene): string {
  return [kept(scene, "request"), ...scene.state.userWords.map(({ text }) => text)]
    .map((ref) => scene.read(ref))
    .join("\n");
}

export function isSurvey(scene: ResearchScene): boolean {
  return stored(scene, "scope").kind === "survey";
}

export function doubtsOf(scene: ResearchScene): Kept["doubted"] {
  return scene.memory.doubted ? stored(scene, "doubted") : [];
}
