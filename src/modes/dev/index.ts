import { setCaveat } from "../../engine/lifecycle.ts";
import { rememberAll } from "../../engine/memory.ts";
import type { Intake, Mode, Opening } from "../../engine/mode.ts";
import { topicOf } from "../../engine/mode.ts";
import type { Ref } from "../../protocol/action.ts";
import { refused } from "../../protocol/fault.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { amendSteps } from "./amend.ts";
import { baselineSteps } from "./baseline.ts";
import { confirmSteps } from "./confirm.ts";
import { implementSteps } from "./implement.ts";
import { iterateSteps } from "./iterate.ts";
import { builtSoFar, updateLedger } from "./ledger.ts";
import { type DevTurn, isBrief, type Memory, taskLabel, tasksOf } from "./memory.ts";
import { forgetPanel } from "./panels.ts";
import { planningSteps, startTasksOver } from "./planning.ts";
import { gist, summarySteps } from "./summary.ts";
import { verifySteps } from "./verify.ts";
import { whoseSteps } from "./whose.ts";

const GATES = ["GATE_1_DEV", "GATE_2_DEV"];

/** What a request or a bug starts with. */
const UNTOUCHED: Omit<Memory, "request" | "bug" | "bugs" | "starts" | "amendments" | "planText"> = {
  scope: null,
  design: null,
  plan: null,
  origin: null,
  baseline: null,
  before: null,
  frozen: null,
  failure: null,
  plea: null,
  verified: null,
  diff: null,
  summary: null,
  task: 0,
  awaiting: "red",
  thawed: false,
  tries: [],
  reds: [],
  flakes: [],
};

export const dev: Mode<Memory> = {
  name: "dev",
  phases: {
    SCOPE: () => "Agree what to build and how it is verified",
    DESIGN: () => "Design the change",
    PLAN: () => "Agree a plan of small tasks",
    IMPLEMENT: (scene) => `Take ${taskLabel(scene)} from red to green`,
    VERIFY: () => "Run every verifier and review the diff",
    ITERATE: () => "Mend what failed",
    DOCUMENT: () => "Write the summary",
  },
  gates: GATES,
  open,
  request: ({ memory }) => memory.bug ?? memory.request,
  redo,
  reopen,
  gist,
  // Only summaries are watched, and nothing judges them.
  rejudge: () => null,
  views(scene) {
    const { planText } = scene.memory;
    return planText ? [{ path: sessionPath(scene.state.id, "plan.md"), text: scene.read(planText) }] : [];
  },
  audit: async () => (await import("./audit.ts")).audit,
  start: "begin",
  steps: {
    ...planningSteps,
    ...confirmSteps,
    ...baselineSteps("baseline", "scope", "design"),
    ...baselineSteps("brief.baseline", "brief", "task"),
    ...implementSteps,
    ...iterateSteps,
    ...amendSteps,
    ...verifySteps,
    ...summarySteps,
    ...whoseSteps,
  },
};

function open({ text }: Intake): Opening<Memory> {
  return {
    topic: topicOf(text),
    begin(turn) {
      const request = turn.store("request.md", text);
      rememberAll(turn, { ...UNTOUCHED, request, bug: null, bugs: 0, starts: 0, amendments: [], planText: null });
    },
  };
}

function reopen(turn: DevTurn, bug: Ref): string {
  const built = builtSoFar(turn);
  rememberAll(turn, {
    ...UNTOUCHED,
    bug,
    bugs: turn.memory.bugs + 1,
    owed: null,
    panels: {},
    ledger: null,
    look: null,
    failedOn: null,
    reviewed: null,
  });
  updateLedger(turn, { built });
  setCaveat(turn, "branch", null);
  return planAgain(turn);
}

function redo(turn: DevTurn, phase: string): string {
  const { plan, baseline, task, verified, diff } = turn.memory;
  if (turn.memory.reviewed) turn.remember("reviewed", null);
  const planning = { SCOPE: "begin", DESIGN: "design", PLAN: "plan" }[phase];
  if (planning) forgetPanel(turn, "plan");
  if (planning && phase !== "PLAN") forgetPanel(turn, "design");
  if (planning) return phase === "SCOPE" || isBrief(turn) ? planAgain(turn) : planning;
  const built = plan && task >= tasksOf(turn).length;
  if (phase === "IMPLEMENT" && plan && baseline) {
    startTasksOver(turn);
    return "task";
  }
  if (phase === "VERIFY" && built) return "verify";
  if (phase === "ITERATE" && built && diff) return "revise";
  if (phase === "DOCUMENT" && verified) return "document";
  throw refused(`${phase} cannot be redone before the work that it needs is done. Redo an earlier phase.`);
}

function planAgain(turn: DevTurn): string {
  for (const gate of GATES) turn.emit({ type: "gate_changed", gate, status: "pending" });
  return "begin";
}
