import type { Scene, Turn } from "../../engine/turn.ts";
import type { Ref } from "../../protocol/action.ts";

export const TASKS = [
  { id: "task01", title: "Framing", files: ["question-brief.md", "domain-map.md"] },
  { id: "task02", title: "Mastery Path", files: ["learning-path.md", "exercises.md", "checkpoints.md"] },
  { id: "task03", title: "Application & Transfer", files: ["application-plan.md", "transfer-plan.md"] },
] as const;

export const STATUS = { waiting: "📋", working: "✏\uFE0F", passed: "✅", low: "⚠\uFE0F" } as const;

export type Task = (typeof TASKS)[number];
export type Judgment = "PASS" | "FAIL" | "LOW_QUALITY_PASS";

export interface Progress {
  status: (typeof STATUS)[keyof typeof STATUS];
  builder: string | null;
  evaluator: string | null;
  repairs: number;
  judgment: Judgment | null;
  /** Whether the deliverables have changed since the last evaluation. */
  unjudged: boolean;
  /** Each evaluation's result. */
  rounds: Ref[];
}

export type RunEvent = { ts: string; type: string } & Record<string, unknown>;

export type Memory = Record<Task["id"], Progress> & {
  name: string;
  source: string;
  /** The question as an agent can read it: the source, or a UTF-8 copy of it. */
  readable: string;
  stage: "initialized" | "planning" | "planned" | "task_loop" | "finished";
  current: Task["id"] | null;
  events: RunEvent[];
};

export type LearnScene = Scene<Memory>;
export type LearnTurn = Turn<Memory>;

export interface PackPaths {
  question: string;
  output: string;
  plan: string;
  contract: string;
  guide: string;
  lessons: string;
}

export function packPaths({ memory }: LearnScene): PackPaths {
  const output = `output/${memory.name}`;
  return {
    question: memory.readable,
    output,
    plan: `${output}/_agent/learning-plan.md`,
    contract: `${output}/_agent/learning-contract.md`,
    guide: `${output}/_agent/learning-design-guide.md`,
    lessons: `${output}/_agent/project-lessons.md`,
  };
}

export function deliverables(scene: LearnScene, task: Task): string[] {
  return task.files.map((file) => `${packPaths(scene).output}/deliverables/${file}`);
}

export function reportPath(scene: LearnScene, task: Task): string {
  return `${packPaths(scene).output}/_agent/review-reports/${task.id}-evaluation.md`;
}

export function isSettled({ judgment }: Progress): boolean {
  return judgment === "PASS" || judgment === "LOW_QUALITY_PASS";
}
