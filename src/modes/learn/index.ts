import { gateSteps } from "../../engine/gate.ts";
import { type Mode, worker } from "../../engine/mode.ts";
import { durationText } from "../../protocol/time.ts";
import { backgroundIsQuoted, contractIsRevised, isAnswered } from "./checks.ts";
import { gist, packIndex } from "./documents.ts";
import { openPack } from "./intake.ts";
import { deliverables, type LearnScene, type LearnTurn, type Memory, packPaths, STATUS, TASKS } from "./pack.ts";
import { withoutQuestion } from "./question-words.ts";
import { Plan, planOf } from "./results.ts";
import { record, recordDispatch, recordFinish, runViews, updateTask } from "./run-record.ts";
import { taskSteps } from "./task.ts";

const GATE = "GATE_1_LEARN";

export const learn: Mode<Memory> = {
  name: "learn",
  phases: {
    PLANNING: () => "Agree a learning contract",
    BUILD: (scene) => `Build ${currentTask(scene)}`,
    EVALUATE: (scene) => `Evaluate ${currentTask(scene)}`,
    DOCUMENT: () => "Write the pack's index",
  },
  gates: [GATE],
  open: openPack,
  withhold: withoutQuestion,
  views: runViews,
  rejudge,
  redo,
  gist,
  audit: async () => (await import("./audit.ts")).audit,
  start: "plan",
  steps: {
    plan: worker<Memory, Plan>({
      title: "Planning your study pack",
      phase: "PLANNING",
      role: "question-planner",
      template: "learn/plan",
      data: (scene) => ({ ...packPaths(scene), revising: "plan" in scene.state.results }),
      result: Plan,
      reads: (scene) => [packPaths(scene).question],
      writes(scene) {
        const { plan, contract, guide, lessons } = packPaths(scene);
        return [plan, guide, lessons, contract];
      },
      mayChangeNothing: (scene) => isAnswered(scene, "contract"),
      check: (scene, plan) => [...backgroundIsQuoted(scene, plan), ...contractIsRevised(scene)],
      opened: (turn, action) => recordDispatch(turn, action, "planning", action.visit - 1, `revise after ${GATE}`),
      accept(turn, _plan, action) {
        recordFinish(turn, action, "planning");
        return "planned";
      },
      routes: { planned: "contract" },
    }),
    ...gateSteps<Memory>("contract", {
      subject: "the plan",
      id: GATE,
      phase: "PLANNING",
      criteria: () => [
        "Bounded: it says what is covered and what is left out, and one pack could cover it.",
        "The final goal is a capability, something the learner will be able to do, not a topic to know about.",
        "The core concepts are right for the subject and suffice for that goal.",
        "It fits the time that the learner stated. With no time stated, this is met.",
      ],
      artifacts: (scene) => [scene.accepted(packPaths(scene).contract)],
      domain: (scene) => planOf(scene).field,
      author: "plan",
      onward: "agreed",
    }),
    agreed: { kind: "decide", decide: recordConcepts, routes: { next: "task01" } },
    ...taskSteps(TASKS[0], "task02"),
    ...taskSteps(TASKS[1], "task03"),
    ...taskSteps(TASKS[2], "document"),
    document: { kind: "end", phase: "DOCUMENT", finish, routes: {} },
  },
};

function currentTask({ memory }: LearnScene): string {
  return `${memory.current} (${TASKS.find(({ id }) => id === memory.current)?.title})`;
}

function recordConcepts(turn: LearnTurn): string {
  turn.remember("stage", "planned");
  turn.know(
    planOf(turn).core_concepts.map(({ name, meaning }, at) => ({
      id: `C${at + 1}`,
      section: "Core concepts",
      tag: "CORE",
      text: `${name}: ${meaning}`,
    })),
  );
  return "next";
}

function rejudge(turn: LearnTurn, paths: string[]): string | null {
  const touched = TASKS.filter((task) => deliverables(turn, task).some((path) => paths.includes(path)));
  for (const task of touched) updateTask(turn, task, { status: STATUS.working, judgment: null, unjudged: true });
  if (paths.includes(packPaths(turn).contract)) {
    turn.emit({ type: "gate_changed", gate: GATE, status: "pending" });
    return "contract";
  }
  // Never jump ahead: the contract or an earlier task may be waiting for its own judgment. Settled tasks pass through.
  return touched.length > 0 && turn.state.phase !== "PLANNING" ? TASKS[0].id : null;
}

/** PLANNING starts every task anew; BUILD and EVALUATE concern the current one. */
function redo(turn: LearnTurn, phase: string): string {
  const current = TASKS.find(({ id }) => id === turn.memory.current);
  if (phase !== "PLANNING" && current) {
    updateTask(turn, current, { judgment: null, unjudged: phase === "EVALUATE" });
    return current.id;
  }
  for (const task of TASKS) {
    updateTask(turn, task, { status: STATUS.waiting, judgment: null, unjudged: false, repairs: 0 });
    turn.emit({ type: "caveat_changed", key: task.id, text: null });
  }
  turn.remember("stage", "planning");
  turn.remember("current", null);
  return "plan";
}

function finish(turn: LearnTurn): string {
  const index = `${packPaths(turn).output}/README.md`;
  turn.publish(index, packIndex(turn), `a${turn.state.actionCount}`);
  turn.remember("stage", "finished");
  turn.remember("current", null);
  record(turn, "project_finished", {
    project: turn.memory.name,
    status: TASKS.every(({ id }) => turn.memory[id].judgment === "PASS") ? "PASS" : "LOW_QUALITY_PASS",
    duration: durationText(Date.parse(turn.at) - Date.parse(turn.state.startedAt)),
  });
  return index;
}
