export const GATES = [
  "GATE_1",
  "GATE_2",
  "GATE_3",
  "GATE_1_DEV",
  "GATE_2_DEV",
  "GATE_1_TEACH",
  "GATE_2_TEACH",
  "GATE_3_TEACH",
  "GATE_1_LEARN",
] as const;

/** The gate name for a review that has no place of its own in session_state.json. */
export const FREE_CRITIQUE = "CRITIQUE_LIBRE";

/** Ends the name under which an advisory gate's verdicts are recorded. */
export const SHADOW = "_SHADOW";

export function isShadow(gate: string): boolean {
  return gate.endsWith(SHADOW);
}

export const LOG_TYPES = [
  "session_init",
  "session_resume",
  "phase_enter",
  "phase_complete",
  "gate_dispatch",
  "gate_return",
  "subagent_dispatch",
  "subagent_return",
  "kb_update",
  "goal_update",
  "verifier_run",
  "human_answer",
] as const;

export const PRIORITIES = ["HIGH", "MEDIUM", "LOW"] as const;

export type GateStatus = "pending" | "pass" | "fail";
export type LogType = (typeof LOG_TYPES)[number];
export type Priority = (typeof PRIORITIES)[number];

/** A line of activity_log.jsonl. */
export interface LogEntry {
  ts: string;
  agent: string;
  phase: string;
  action_type: LogType;
  summary: string;
  result: string | null;
  iteration: number;
}

/** A goal is known by its text. */
export interface Goal {
  text: string;
  priority: Priority;
  phase: string;
  status: "active" | "completed" | "blocked";
  /** Its result when completed; what blocks it when blocked. */
  detail: string;
  /** The phase it closed in when completed; what would unblock it when blocked. */
  when: string;
}

export interface KnowledgeEntry {
  id: string;
  section: string;
  /** As it stands between the brackets. */
  tag: string;
  text: string;
}

/** An entry that a redone phase no longer has stays on record, marked. */
export function superseded(entry: KnowledgeEntry): KnowledgeEntry {
  return { ...entry, section: "Superseded", tag: "SUPERSEDED" };
}

/** The `result` of a log entry about a command that a script of the person's, or an agent in disguise, may have given. */
export const UNATTENDED = "unattended";
