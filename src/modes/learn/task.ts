import { consultStep } from "../../engine/gate.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import {
  closeObjections,
  failedBefore,
  noteUnchanged,
  recordFailedVersion,
  reopenObjections,
} from "../../engine/objections.ts";
import type { AgentAction } from "../../protocol/action.ts";
import { plural } from "../../protocol/text.ts";
import { evaluated, evaluationAddsUp, fixesAreAnswered, fixesToClose, repairIsMade } from "./checks.ts";
import { evaluationReport } from "./documents.ts";
import {
  deliverables,
  isSettled,
  type LearnScene,
  type LearnTurn,
  type Memory,
  packPaths,
  reportPath,
  STATUS,
  TASKS,
  type Task,
} from "./pack.ts";
import { addNotices } from "./page-notice.ts";
import { withoutQuestion } from "./question-words.ts";
import { Build, Evaluation, evaluationAt, lowScores, planOf, Repair } from "./results.ts";
import { record, recordDispatch, recordFinish, updateTask } from "./run-record.ts";

const MOST_REPAIRS = 2;

/** One task's loop of building, evaluating and repairing, entered at the task's id. */
export function taskSteps(task: Task, onward: string): Steps<Memory> {
  const { id } = task;
  const [build, evaluate, consult, repair] = [`${id}.build`, `${id}.evaluate`, `${id}.consult`, `${id}.repair`];
  const part = `task ${TASKS.indexOf(task) + 1} of ${TASKS.length} (${task.title})`;
  const earlier = (scene: LearnScene): string[] =>
    TASKS.slice(0, TASKS.indexOf(task)).flatMap((other) => deliverables(scene, other));
  const data = (scene: LearnScene): object => ({
    ...packPaths(scene),
    task,
    brief: scene.world.render(`learn/${id}`, {}).trim(),
    files: deliverables(scene, task),
    earlier: earlier(scene),
    report: scene.memory[id].rounds.length > 0 ? reportPath(scene, task) : null,
  });
  const reads = (scene: LearnScene): string[] => {
    const { question, contract, guide, lessons } = packPaths(scene);
    return [
      question,
      contract,
      guide,
      lessons,
      ...earlier(scene),
      ...deliverables(scene, task),
      reportPath(scene, task),
    ];
  };
  const builder = {
    phase: "BUILD",
    role: "mastery-builder",
    thread: () => `${id}.builder`,
    sameInstance: true,
    data,
    reads,
  } as const;
  const built = (turn: LearnTurn, action: AgentAction, repairs: number): string => {
    addNotices(turn, task, action.id);
    updateTask(turn, task, { builder: action.instance, repairs, unjudged: true });
    recordFinish(turn, action, id);
    return "built";
  };

  return {
    // A task can be entered part way, after an earlier artifact was judged again.
    [id]: {
      kind: "decide",
      decide(turn) {
        const progress = turn.memory[id];
        if (isSettled(progress)) return "settled";
        turn.remember("stage", "task_loop");
        turn.remember("current", id);
        updateTask(turn, task, { status: STATUS.working });
        return progress.unjudged ? "evaluate" : progress.judgment === "FAIL" ? "repair" : "build";
      },
      routes: { build, evaluate, repair, settled: onward },
    },
    [build]: worker<Memory, unknown>({
      title: `Writing ${part}`,
      ...builder,
      template: "learn/build",
      result: Build,
      writes: (scene) => deliverables(scene, task),
      opened: (turn, action) => recordDispatch(turn, action, id, 0, ""),
      accept: (turn, _result, action) => built(turn, action, 0),
      routes: { built: evaluate },
    }),
    [evaluate]: worker<Memory, Evaluation>({
      title: `Scoring ${part}`,
      phase: "EVALUATE",
      role: "learning-evaluator",
      thread: () => `${id}.evaluator`,
      sameInstance: true,
      skip: (turn) => routeUnchanged(turn, task),
      template: "learn/evaluate",
      data: (scene) => ({ ...data(scene), criteria: fixesToClose(scene, task) }),
      reads,
      result: Evaluation,
      check: (scene, evaluation) => [
        ...evaluationAddsUp(task, evaluation),
        ...fixesAreAnswered(scene, task, evaluation),
      ],
      opened: (turn, action) => recordDispatch(turn, action, id, turn.memory[id].rounds.length, "evaluate again"),
      accept: (turn, evaluation, action) => judgeRound(turn, task, evaluation, action),
      routes: { settled: onward, repair, consult },
    }),
    [consult]: consultStep<Memory>({
      domain: (scene) => planOf(scene).field,
      failures: (scene) =>
        evaluationAt(scene, scene.result(evaluate))
          .fixes.map(({ dimension, file, fix }) => `- ${dimension}, ${file}: ${withoutQuestion(scene, fix)}\n`)
          .join(""),
      artifact: (scene) =>
        deliverables(scene, task)
          .map((path, at) => `=== ${task.files[at]} ===\n${withoutQuestion(scene, scene.read(scene.accepted(path)))}`)
          .join("\n"),
      onward: repair,
    }),
    [repair]: worker<Memory, Repair>({
      title: `Repairing ${part}, which scored too low`,
      ...builder,
      template: "learn/repair",
      result: Repair,
      writes: (scene) => [...deliverables(scene, task), packPaths(scene).lessons],
      check: (scene) => repairIsMade(scene, task),
      opened: (turn, action) => recordDispatch(turn, action, id, turn.memory[id].repairs + 1, "repair after FAIL"),
      accept(turn, { lesson }, action) {
        const repairs = turn.memory[id].repairs + 1;
        turn.know([{ id: `${id}-lesson${repairs}`, section: "Lessons from repairs", tag: "LESSON", text: lesson }]);
        return built(turn, action, repairs);
      },
      routes: { built: evaluate },
    }),
  };
}

function judgeRound(turn: LearnTurn, task: Task, evaluation: Evaluation, action: AgentAction): string {
  const { id } = task;
  const { rounds, repairs } = turn.memory[id];
  const low = lowScores(evaluation);
  const verdict = low.length === 0 ? "PASS" : "FAIL";
  const report = reportPath(turn, task);
  const artifacts = deliverables(turn, task).map((path) => turn.accepted(path));
  turn.emit({ type: "gate_judged", gate: id, verdict, action: action.id, artifacts });
  updateTask(turn, task, {
    evaluator: action.instance,
    unjudged: false,
    rounds: [...rounds, turn.result(action.step)],
  });
  turn.publish(report, evaluationReport(turn, task), action.id);
  const { role, instance } = action;
  record(turn, "evaluation_finished", {
    role,
    task: id,
    instance_id: instance,
    report,
    judgment: verdict,
    round: rounds.length,
  });

  if (verdict === "PASS") closeObjections(turn, id);
  else {
    // By their place in the report: a fix may quote the question, whose words go into no handoff.
    const objections = evaluation.fixes.flatMap(({ dimension }, at) =>
      low.includes(dimension) ? `Fix ${at + 1} (${dimension}) of round ${rounds.length + 1} in ${report}` : [],
    );
    recordFailedVersion(turn, id, action, { shown: evaluated(turn, task), objections });
  }
  const route = routeTask(turn, task, verdict);
  return route === "repair" && repairs > 0 && low.includes("coverage") ? "consult" : route;
}

/** Deliverables that have failed before keep their scores, and no evaluator is called. Null if they are new. */
function routeUnchanged(turn: LearnTurn, task: Task): string | null {
  const { id } = task;
  const failures = failedBefore(turn, id, evaluated(turn, task));
  const scores = failures.at(-1)?.result;
  if (!scores) return null;
  const { rounds } = turn.memory[id];
  reopenObjections(turn, id, failures);
  turn.emit({ type: "gate_changed", gate: id, status: "fail" });
  turn.log("gate_return", `This version of ${id} has failed before, so no evaluator was called.`, "unchanged");
  // The report's last round must be about the files as they are.
  const isLast = rounds.at(-1)?.path === scores.path;
  updateTask(turn, task, { unjudged: false, rounds: isLast ? rounds : [...rounds, scores] });
  if (!isLast) turn.publish(reportPath(turn, task), evaluationReport(turn, task), `a${turn.state.actionCount}`);
  const route = routeTask(turn, task, "FAIL");
  if (route === "repair") noteUnchanged(turn, id, failures);
  return route;
}

function routeTask(turn: LearnTurn, task: Task, verdict: "PASS" | "FAIL"): string {
  const { id } = task;
  const { repairs } = turn.memory[id];
  if (verdict === "FAIL" && repairs < MOST_REPAIRS) {
    updateTask(turn, task, { judgment: "FAIL" });
    return "repair";
  }
  const judgment = verdict === "PASS" ? "PASS" : "LOW_QUALITY_PASS";
  updateTask(turn, task, { judgment, status: verdict === "PASS" ? STATUS.passed : STATUS.low });
  turn.emit({ type: "caveat_changed", key: id, text: verdict === "PASS" ? null : `LOW_QUALITY_PASS: ${id}` });
  const how = verdict === "PASS" ? "passed" : "still scores too low";
  const after = repairs > 0 ? ` after ${plural(repairs, "repair")}` : "";
  turn.announce(`Task ${TASKS.indexOf(task) + 1} of ${TASKS.length} (${task.title}) ${how}${after}.`);
  return "settled";
}
