import { phaseOf } from "../../../migrations/plugin-folders.ts";
import { Fault } from "../../protocol/fault.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { oneLine, plural } from "../../protocol/text.ts";
import { continuationOf, resumeLine } from "../../runtime/no-journal.ts";
import { type SessionSummary, unreadable } from "../../runtime/sessions.ts";
import { layOutStatus, type StatusReport } from "../../runtime/status.ts";
import type { Place } from "../../store/project.ts";
import { type Folder, readFolder } from "./read.ts";
import type { LooseEntry, LooseState } from "./state.ts";

const RECENT_ENTRIES = 5;
const UNCHECKED = "unchecked: this folder has no journal, so all that it says is a model's word";

/** `status --json`, with every key that a session's has. */
export interface FolderReport extends Omit<StatusReport, "status" | "state" | "recent"> {
  status: "unchecked";
  state: LooseState;
  recent: LooseEntry[];
  claims: number;
  remarks: string[];
  continued_as: string | null;
}

export function summariseFolder(place: Place): SessionSummary {
  try {
    const { mode, topic, phase, last_updated: updated } = readFolder(place).state;
    const continued_as = continuationOf(place)?.id ?? null;
    return { id: place.id, mode, topic, phase, status: "unchecked", updated, continued_as };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return unreadable(place, error);
  }
}

export function folderStatus(place: Place): { json: FolderReport; text: string } {
  const folder = readFolder(place);
  const json = reportOf(folder);
  return { json, text: textOf(folder, json) };
}

function reportOf({ place, state, goals, log, claims, remarks }: Folder): FolderReport {
  return {
    session: place.id,
    status: "unchecked",
    state,
    // What the folder says of its gates is in `state`. None has passed here.
    gates: {},
    goals: goals.map(({ text, priority = "MEDIUM", phase, when, status }) => ({
      text,
      priority,
      phase: phaseOf(state.mode, phase ?? (status === "completed" ? when : undefined) ?? state.phase),
      status,
    })),
    recent: log.slice(-RECENT_ENTRIES),
    driver: null,
    critic_host: null,
    calls: 0,
    cost_usd: null,
    on_callers_word: 0,
    caveats: [UNCHECKED],
    outcome: null,
    result: null,
    claims: claims.length,
    remarks,
    continued_as: continuationOf(place)?.id ?? null,
  };
}

function textOf({ place, state, goals }: Folder, { claims, remarks, recent, continued_as }: FolderReport): string {
  const judged = Object.entries(state.gates).flatMap(([gate, status]) =>
    status === "pending" ? [] : `${gate} ${status}`,
  );
  const next = continued_as
    ? `It is continued as ${continued_as}: cs-scientist status --session ${continued_as}`
    : `Continue it as a new session, which checks everything again: ${resumeLine(place)}`;
  return layOutStatus({
    rows: [
      ["Session", `${oneLine(place.id)} (${state.mode || "no mode"})`],
      ["Record", UNCHECKED],
      ["Topic", oneLine(state.topic, 200)],
      ["Phase", `${state.phase}, ${state.phase_status}`],
      ["Blocked", state.blocked_reason],
      ["Gates", judged.length > 0 && `${judged.join(", ")} (unchecked)`],
      ["Claims", claims > 0 && `${plural(claims, "claim")}, none counted as verified`],
      ["Planned", oneLine(state.next_action, 200)],
      ...remarks.map((remark): [string, string] => ["Remark", remark]),
    ],
    goals,
    recent,
    next,
    resume: continued_as ? null : { session: sessionPath(oneLine(place.id), "session_state.json"), topic: state.topic },
  });
}
