import { PLUGIN_MODES, phaseOf } from "../../../migrations/plugin-folders.ts";
import type { SessionState } from "../../engine/report.ts";
import { refused } from "../../protocol/fault.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { GATES, type GateStatus, type LogEntry } from "../../protocol/records.ts";
import { oneLine } from "../../protocol/text.ts";
import type { Place } from "../../store/project.ts";

const VERSIONS = ["1.0", "1.1", "1.2"];

export type Fields = Record<string, unknown>;
export type LooseEntry = Omit<LogEntry, "action_type"> & { action_type: string };
export type LooseState = Omit<SessionState, "schema_version" | "phase_status"> & {
  schema_version: string | null;
  phase_status: string;
};

/** Every field of session_state.json. `elsewhere` is what the other files say, for those that it lacks. */
export function looseState(place: Place, fields: Fields, elsewhere: { topic: string; phase: string }): LooseState {
  const text = (key: string): string => textOf(fields[key]);
  const named = new RegExp(`_(${PLUGIN_MODES.join("|")})_\\d+`, "i").exec(place.id)?.[1] ?? "";
  const written = text("mode").toLowerCase();
  const mode = PLUGIN_MODES.includes(written) ? written : named.toLowerCase() || written;
  const gates = fieldsOf(fields.gates) ?? {};
  return {
    schema_version: versionOf(place, fields.schema_version),
    session_id: place.id,
    mode,
    topic: (typeof fields.topic === "string" && fields.topic.trim()) || elsewhere.topic,
    verifier: text("verifier"),
    phase: phaseOf(mode, text("phase") || elsewhere.phase),
    phase_status: text("phase_status").toLowerCase() || "active",
    gates: Object.fromEntries(GATES.map((gate) => [gate, gateStatus(textOf(gates[gate.toLowerCase()]))])),
    active_artifact_ref: text("active_artifact_ref") || null,
    next_action: text("next_action"),
    blocked_reason: text("blocked_reason") || null,
    iteration_count: Number(text("iteration_count")) || 0,
    last_updated: text("last_updated"),
    last_agent: text("last_agent"),
    last_agent_summary: text("last_agent_summary"),
  };
}

export function logEntryOf(value: unknown): LooseEntry | null {
  const fields = fieldsOf(value);
  const text = (key: string): string => textOf(fields?.[key]);
  const summary = text("summary") || text("action_type");
  if (!summary) return null;
  return {
    ts: text("ts"),
    agent: text("agent"),
    phase: text("phase"),
    action_type: text("action_type"),
    summary,
    result: text("result") || null,
    iteration: Number(text("iteration")) || 0,
  };
}

/** An object, with its keys in lower case. */
export function fieldsOf(value: unknown): Fields | null {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return null;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toLowerCase(), item]));
}

function textOf(value: unknown): string {
  return oneLine(
    typeof value === "string" ? value : value === null || value === undefined ? "" : JSON.stringify(value),
  );
}

function versionOf(place: Place, value: unknown): string | null {
  const written = textOf(value);
  if (!written) return null;
  const version = written.replace(/^v?(\d+)(?:\.(\d+)(?:\.0)?)?$/i, (_, major, minor = "0") => `${major}.${minor}`);
  if (VERSIONS.includes(version)) return version;
  throw refused(
    `${sessionPath(place.id, "session_state.json")} has schema_version "${oneLine(written, 40)}", and this release ` +
      `reads ${VERSIONS.join(", ")}. Upgrade cs-scientist, or start a new session; the folder has not been touched.`,
  );
}

function gateStatus(written: string): GateStatus {
  return /^pass/i.test(written) ? "pass" : /^fail/i.test(written) ? "fail" : "pending";
}
