import { rememberAll } from "../../engine/memory.ts";
import type { Intake, Mode, Opening } from "../../engine/mode.ts";
import { topicOf } from "../../engine/mode.ts";
import { documentSteps, gist } from "./document.ts";
import { explainSteps } from "./explain.ts";
import { intakeSteps } from "./intake.ts";
import { changePractice, keepJson, type Memory, practiceOf, type TeachTurn } from "./memory.ts";
import { practiceSteps } from "./practice.ts";
import { reteachSteps } from "./reteach.ts";
import { scaffoldSteps } from "./scaffold.ts";
import { sourceSteps, takeMentions } from "./sources.ts";
import { verifySteps } from "./verify.ts";

const UNTOUCHED: Omit<Memory, "interview" | "topicFile" | "request"> = {
  plan: null,
  allowed: null,
  units: null,
  explanations: null,
  said: null,
  talk: null,
  draft: null,
  practice: null,
  failuresSeen: 0,
  unclear: false,
  sourcesOnly: false,
  unit: 0,
  skippedUnits: [],
  tier: 1,
  rounds: 0,
};

export const teach: Mode<Memory> = {
  name: "teach",
  phases: {
    INTAKE: () => "Agree what the student will be able to do, and from which sources",
    MAP: () => "Find the shortest route through the concepts",
    SCAFFOLD: () => "Lay the route out in units",
    EXPLAIN: () => "Teach one unit at a time",
    VERIFY: () => "Set three tiers of exercises",
    ITERATE: () => "Grade the answers and reteach the gaps",
    DOCUMENT: () => "Write the lesson and the cards",
  },
  gates: ["GATE_1_TEACH", "GATE_2_TEACH", "GATE_3_TEACH"],
  takesSources: true,
  open,
  request: ({ memory }) => memory.request ?? null,
  redo,
  gist,
  rejudge: () => null,
  audit: async () => (await import("./audit.ts")).audit,
  start: "sources",
  steps: {
    ...sourceSteps,
    ...intakeSteps,
    ...scaffoldSteps,
    ...explainSteps,
    ...verifySteps,
    ...practiceSteps,
    ...reteachSteps,
    ...documentSteps,
  },
};

function open({ text, path }: Intake): Opening<Memory> {
  return {
    topic: topicOf(text),
    begin(turn) {
      rememberAll(turn, { ...UNTOUCHED, topicFile: path, request: turn.keep("request.md", text) });
      keepJson(turn, "interview", [{ who: "student", text }]);
      // The links in a file of notes are not the student's request to fetch them.
      if (!path) takeMentions(turn, text);
    },
  };
}

/** Going back always leads to new exercises, since the student has seen the old ones. */
function redo(turn: TeachTurn, phase: string): string {
  turn.remember("tier", 1);
  turn.remember("rounds", 0);
  const { exercises, attempts, skipped, retired = [] } = practiceOf(turn);
  const met = exercises.filter(({ id }) => skipped.includes(id) || attempts.some(({ exercise }) => exercise === id));
  turn.remember("practice", null);
  changePractice(turn, { retired: [...retired, ...met.map(({ prompt }) => prompt)] });
  if (["VERIFY", "ITERATE"].includes(phase)) return "verify";
  turn.remember("unit", 0);
  turn.remember("skippedUnits", []);
  turn.remember("explanations", null);
  if (phase === "EXPLAIN") return "lesson";
  // The map is drawn at intake.
  return phase === "SCAFFOLD" ? "scaffold" : "sources";
}
