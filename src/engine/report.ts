import { sessionPath } from "../protocol/paths.ts";
import { GATES, type GateStatus } from "../protocol/records.ts";
import { dueActions } from "./actions.ts";
import type { State } from "./state.ts";

/** session_state.json. */
export interface SessionState {
  schema_version: "1.2";
  session_id: string;
  mode: string;
  topic: string;
  verifier: string;
  phase: string;
  phase_status: "active" | "blocked" | "completed";
  gates: Record<string, GateStatus>;
  active_artifact_ref: string | null;
  next_action: string;
  blocked_reason: string | null;
  iteration_count: number;
  last_updated: string;
  last_agent: string;
  last_agent_summary: string;
}

export function sessionState(state: State): SessionState {
  const blocked = blockedReason(state);
  const last = state.recent.findLast((entry) => entry.action_type.endsWith("_return")) ?? state.recent.at(-1);
  return {
    schema_version: "1.2",
    session_id: state.id,
    mode: state.mode,
    topic: state.topic,
    verifier: state.verifier,
    phase: state.phase,
    phase_status: state.status === "completed" ? "completed" : blocked ? "blocked" : "active",
    gates: { ...Object.fromEntries(GATES.map((gate) => [gate, "pending" as const])), ...state.gates },
    active_artifact_ref: state.resultPath ?? state.lastArtifact,
    next_action: nextAction(state),
    blocked_reason: blocked,
    iteration_count: state.iteration,
    last_updated: state.updatedAt,
    last_agent: last?.agent ?? "",
    last_agent_summary: last?.summary ?? "",
  };
}

function nextAction(state: State): string {
  if (state.status === "completed") return `Nothing is left to do. Read ${state.resultPath}.`;
  if (state.status === "aborted") return `Start a new session: cs-scientist run ${state.mode}`;
  if (state.status === "paused") return `Resume the session: cs-scientist resume --session ${state.id}`;
  const lines = dueActions(state).map((action) => {
    if (action.kind === "human_gate") {
      return `A person answers ${action.id}, the question in ${sessionPath(state.id, action.prompt.path)}.`;
    }
    if (action.kind !== "invoke_agent")
      return `The runtime carries out ${action.id} (${action.step}): cs-scientist next.`;
    const verb = action.state === "running" ? "Wait for" : action.resume ? "Resume" : "Dispatch";
    return `${verb} ${action.role} for ${action.id} (${action.step}).`;
  });
  return lines.join(" ") || "Run: cs-scientist next";
}

function blockedReason(state: State): string | null {
  if (state.status === "aborted") return "Aborted by the user.";
  if (state.status === "paused") return `Paused: ${state.reason}.`;
  return dueActions(state).find((action) => action.kind === "human_gate")?.blocked ?? null;
}
