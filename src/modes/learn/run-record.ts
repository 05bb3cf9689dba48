import type { View } from "../../engine/mode.ts";
import type { AgentAction } from "../../protocol/action.ts";
import { jsonDocument, jsonLine } from "../../protocol/text.ts";
import { stamp } from "../../protocol/time.ts";
import {
  deliverables,
  type LearnScene,
  type LearnTurn,
  type Progress,
  packPaths,
  type RunEvent,
  reportPath,
  TASKS,
  type Task,
} from "./pack.ts";

// The _run folder, in SeedX's format: its validator allows no other keys.

export function record(turn: LearnTurn, type: string, fields: Record<string, unknown>): void {
  // Local time steps back when summer time ends; these stamps may not.
  const [, ts = ""] = [turn.memory.events?.at(-1)?.ts ?? "", stamp(turn.at)].sort();
  turn.append("events", { ts, type, ...fields });
}

/** Records that an agent sets out. Picking up after a question or a gate's failure is still the same piece of work. */
export function recordDispatch(
  turn: LearnTurn,
  action: AgentAction,
  task: string,
  round: number,
  reason: string,
): void {
  const { role, resume } = action;
  const instruction = turn.pathOf(action.prompt);
  if (!resume) record(turn, "agent_started", { role, task, instruction });
  else if (round > 0) record(turn, "agent_resumed", { role, task, instance_id: resume, reason, round, instruction });
}

export function recordFinish(turn: LearnTurn, { role, instance, writes }: AgentAction, task: string): void {
  record(turn, "agent_finished", { role, task, ...(instance && { instance_id: instance }), outputs: writes });
}

export function updateTask(turn: LearnTurn, task: Task, change: Partial<Progress>): void {
  const before = turn.memory[task.id];
  const after = { ...before, ...change };
  turn.remember(task.id, after);
  if (after.status === before.status) return;
  const verdict = after.judgment && { iterations: after.repairs, judgment: after.judgment };
  record(turn, "task_status_changed", { task: task.id, from: before.status, to: after.status, ...verdict });
}

export function runViews(scene: LearnScene): View[] {
  const folder = `${packPaths(scene).output}/_run`;
  return [
    { path: `${folder}/state.json`, text: jsonDocument(runState(scene)) },
    { path: `${folder}/events.jsonl`, text: scene.memory.events.map((event) => `${jsonLine(event)}\n`).join("") },
    { path: `${folder}/run-log.md`, text: runLog(scene) },
  ];
}

function runState(scene: LearnScene): object {
  const { memory } = scene;
  const tasks = TASKS.map((task) => {
    const { status, builder, evaluator, repairs, judgment } = memory[task.id];
    const files = { outputs: deliverables(scene, task), report: reportPath(scene, task) };
    return [
      task.id,
      {
        title: task.title,
        status,
        builder_id: builder,
        evaluator_id: evaluator,
        iterations: repairs,
        judgment,
        ...files,
      },
    ];
  });
  return {
    project: memory.name,
    source: memory.source,
    output: packPaths(scene).output,
    phase: memory.stage,
    current_task: memory.current,
    updated_at: memory.events.at(-1)?.ts,
    tasks: Object.fromEntries(tasks),
    discipline: {
      main_read_source_body: false,
      main_read_builder_deliverables: false,
      main_read_full_evaluation_reports: false,
      same_task_builder_resume_required: true,
      same_task_evaluator_resume_required: true,
      personalization_source: "explicit_input_only",
    },
  };
}

function runLog(scene: LearnScene): string {
  const { memory } = scene;
  const progress = TASKS.map(({ id }) => memory[id]);
  const passedAfter = (repairs: number): number =>
    progress.filter((task) => task.judgment === "PASS" && task.repairs === repairs).length;
  return scene.world.render("learn/run-log", {
    name: memory.name,
    source: memory.source,
    output: packPaths(scene).output,
    session: scene.state.id,
    started: memory.events[0]?.ts,
    timeline: memory.events.map((event) => ({ ts: event.ts, text: timelineText(event) })),
    finished: memory.events.find(({ type }) => type === "project_finished") ?? null,
    passes: { one: passedAfter(0), two: passedAfter(1), three: passedAfter(2) },
    low: progress.filter(({ judgment }) => judgment === "LOW_QUALITY_PASS").length,
    caveats: Object.values(scene.state.caveats),
  });
}

function timelineText({ type, task, role, instance_id, from, to, judgment, status }: RunEvent): string {
  const details = [task, role, instance_id && `(${instance_id})`, from && `${from} → ${to}`, judgment ?? status];
  return [type.replaceAll("_", " "), details.filter(Boolean).join(" ")].filter(Boolean).join(": ");
}
