import type { Action, AgentAction, Ask, Driver, Note, Ref } from "./action.ts";
import type { Graph, ModeCopy } from "./graph.ts";
import type { GateStatus, Goal, LogEntry } from "./records.ts";
import type { Flags, Settings } from "./settings.ts";

export const JOURNAL_VERSION = 1;

export type Status = "active" | "paused" | "completed" | "aborted";
export type Failure = "timeout" | "threw" | "null";

/** A project file that the session has accepted, and the copy that it keeps. */
export interface Artifact {
  path: string;
  copy: Ref;
  action: string;
}

/** How far a gate's failure routing has gone. */
export interface Review {
  revisions: number;
  consulted: boolean;
  /** Set while the last work handed in is a version that had failed already. */
  unchanged?: boolean;
  /** The fingerprint of the work that the person let through. */
  overridden?: string;
}

/** One judge's refusal of one version of a piece of work. */
export interface FailedVersion {
  /** Of what the judge was shown. */
  fingerprint: string;
  branch?: string;
  result: Ref;
  /** A JSON list of sentences. */
  objections: Ref;
  /** Whether the judge left it to the user. */
  asks: boolean;
  /** How many of the user's remarks the judge had. */
  heard: number;
  /** A later version has passed. */
  closed?: boolean;
  /** The person has asked for this version to be judged again. */
  overruled?: boolean;
}

/** The journal's facts. A stored format: add types and optional fields, and never change what one means. */
export type Event =
  | { type: "session_started"; id: string; mode: string; topic: string; gates: string[] }
  /** The mode as it is from here on. A built-in has no copy. */
  | { type: "mode_recorded"; graph: Graph; copy: ModeCopy | null; gates?: string[] }
  | { type: "settings_changed"; settings: Settings; flags: Flags }
  | { type: "verifier_declared"; verifier: string }
  | { type: "driver_changed"; driver: Driver | null }
  | { type: "status_changed"; status: Status; reason: string | null }
  | { type: "session_ended"; status: "completed" | "aborted"; outcome: string; result: string | null }
  | { type: "session_reopened" }
  | { type: "work_started"; id: string; pid: number }
  | { type: "facts_recorded"; id: string; facts: Ref }
  | { type: "commands_approved"; commands: Ref }
  | { type: "fan_out_started"; branches: string[] }
  | { type: "branch_lost"; branch: string; receipt: Failure }
  | { type: "sources_given"; locations: string[] }
  | { type: "sources_read"; locations: string[] }
  | { type: "source_added"; id: string; source: Ref }
  | { type: "source_failed"; failure: Ref }
  | { type: "step_entered"; step: string }
  | { type: "phase_entered"; phase: string; returned: boolean; goal: string }
  | { type: "action_opened"; action: Action }
  | { type: "action_claimed"; id: string }
  | { type: "instance_assigned"; id: string; instance: string; scope: string }
  /** `resume`: the instance that goes on with it. `uncounted`: the call does not count towards `max_calls`. */
  | { type: "action_released"; id: string; failure: Failure | null; resume?: string; uncounted?: true }
  | { type: "result_rejected"; id: string; result: Ref | null; problems: Ref }
  | ({ type: "action_reprompted"; id: string } & Pick<AgentAction, "prompt" | "notes">)
  | { type: "action_withdrawn"; id: string; reason: string }
  | { type: "result_accepted"; id: string; result: Ref; via: Driver["kind"] }
  | { type: "answer_accepted"; id: string; answer: Ref; choice: string | null; via: Driver["kind"] }
  | { type: "cost_added"; id: string; usd: number }
  | { type: "thread_changed"; thread: string; instance: string | null }
  | { type: "artifact_accepted"; artifact: Artifact }
  | { type: "gate_judged"; gate: string; verdict: string; action: string; artifacts: Ref[] }
  | { type: "gate_changed"; gate: string; status: GateStatus }
  | { type: "review_changed"; step: string; review: Review }
  | { type: "version_failed"; key: string; version: FailedVersion }
  | { type: "objections_closed"; key: string }
  | { type: "goal_changed"; goal: Goal }
  | { type: "note_added"; note: Note; fromUser?: true; question?: Ref }
  | { type: "interjected"; text: Ref }
  | { type: "ask_opened"; ask: Ask }
  | { type: "ask_claimed"; id: string; driver: Driver }
  | { type: "ask_closed"; id: string; answer: Ref | null }
  | { type: "knowledge_added"; entries: Ref }
  | { type: "proofs_given"; proofs: Ref }
  | { type: "remembered"; key: string; value: unknown }
  | { type: "appended"; key: string; item: unknown }
  | { type: "caveat_changed"; key: string; text: string | null }
  | { type: "announced"; text: string }
  | { type: "logged"; entry: LogEntry };

/** One line of journal.jsonl. */
export interface Commit {
  v: number;
  seq: number;
  at: string;
  /** The hash of the line before; null on the first. */
  prev: string | null;
  events: Event[];
  /** Short hashes of the views that this commit changed, which tell a stale view from an edited one. */
  views: Record<string, string>;
}
