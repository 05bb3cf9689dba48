import { join } from "node:path";
import { inheritanceOf } from "../engine/inheritance.ts";
import { driverName } from "../engine/lifecycle.ts";
import { type SessionState, sessionState } from "../engine/report.ts";
import { caveatsOf, isFinished, type State } from "../engine/state.ts";
import type { Status } from "../protocol/events.ts";
import { shortHash } from "../protocol/hash.ts";
import { sessionPath } from "../protocol/paths.ts";
import type { Goal, LogEntry } from "../protocol/records.ts";
import { unusedCriticHost } from "../protocol/settings.ts";
import { oneLine, plural } from "../protocol/text.ts";
import { readIfThere } from "../store/files.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { mustHaveIronRuleFiles } from "../store/views.ts";
import { type WorktreeSummary, worktreeKey, worktreeOf } from "../store/worktrees.ts";
import { liveDriver } from "./authority.ts";

/** `status --json`. */
export interface StatusReport {
  session: string;
  status: Status;
  state: SessionState;
  gates: State["gates"];
  goals: Pick<Goal, "text" | "priority" | "phase" | "status">[];
  recent: LogEntry[];
  driver: { kind: string; host: string | null } | null;
  critic_host: string | null;
  calls: number;
  cost_usd: number | null;
  on_callers_word: number;
  caveats: string[];
  outcome: string | null;
  result: string | null;
  worktree?: WorktreeSummary;
}

export interface StatusPage {
  rows: [label: string, value: string | null | false][];
  goals: (Pick<Goal, "text" | "status"> & Partial<Goal>)[];
  recent: Pick<LogEntry, "ts" | "summary" | "result">[];
  next: string;
  resume: { session: string; topic: string } | null;
}

/** cs-scientist-plugin puts its block between rules, under a few lines that say where to paste it. */
const BLOCK_OPENING = /^\s*(?:```\w*\s*)?(?:\[DISPATCH → cs-scientist-\w+\](?:.*\r?\n){1,6}?(?=---))?(?:---\s+)?/;
const STATE_PATH = /(?:^|[\\/])\.cs-scientist[\\/]([^\\/]+)[\\/]session_state\.json$/;
const MARKS: Record<Goal["status"], string> = { active: "[ ]", blocked: "[!]", completed: "[x]" };

/** Lets a status show what the person has just written in goals.md. It takes the lock only then. */
export async function takeInGoalEdits(place: Place): Promise<void> {
  const path = sessionPath(place.id, "goals.md");
  const content = readIfThere(join(place.root, path));
  const { views, modeCopy } = peek(place);
  // A turn would run the code of a user's mode. Their next one takes the edit in.
  if (content && !modeCopy && shortHash(content) !== views[path])
    await (await import("./transact.ts")).transactIfFree(place);
}

export function statusJson(place: Place): StatusReport {
  const state = load(place);
  return {
    session: state.id,
    status: state.status,
    state: sessionState(state),
    gates: state.gates,
    goals: state.goals.map(({ text, priority, phase, status }) => ({ text, priority, phase, status })),
    recent: state.recent,
    driver: state.driver && { kind: state.driver.kind, host: state.driver.host ?? null },
    critic_host: (state.driver ?? state.lastDriver)?.critics?.host ?? null,
    calls: state.calls,
    cost_usd: state.costUsd,
    on_callers_word: state.onCallersWord,
    caveats: caveatsOf(state),
    outcome: state.outcome,
    result: state.resultPath,
    ...worktreeKey(place.root),
  };
}

export function statusText(place: Place): string {
  const state = load(place);
  const { phase_status, blocked_reason, next_action } = sessionState(state);
  const inheritance = inheritanceOf(state);
  const worktree = worktreeOf(place.root);
  const cost = state.costUsd === null ? "cost not known" : `$${state.costUsd.toFixed(2)}`;
  const gates = Object.entries(state.gates).map(([gate, status]) => `${gate} ${status}`);
  const rows: StatusPage["rows"] = [
    ["Session", `${state.id} (${state.mode})`],
    ["Topic", oneLine(state.topic, 200)],
    ["Worktree", worktree ? `${worktree.path}, on ${worktree.branch}` : null],
    ["From", inheritance ? `${oneLine(inheritance.folder)}, whose claims are unchecked` : null],
    ["Phase", `${state.phase}, ${phase_status}`],
    ["Blocked", blocked_reason],
    ["Gates", gates.join(", ")],
    ["Driver", driverText(state)],
    ["Critics", criticsText(state)],
    ["Calls", `${state.calls} of ${state.settings.max_calls}, ${cost}`],
    ["Manual", state.onCallersWord > 0 && `${plural(state.onCallersWord, "result")} taken on the caller's word`],
    ["Caveats", caveatsOf(state).join("; ")],
    ["Outcome", state.outcome],
  ];
  const resume = isFinished(state) ? null : { session: state.id, topic: state.topic };
  return layOutStatus({ rows, goals: state.goals, recent: state.recent, next: next_action, resume });
}

export function layOutStatus({ rows, goals, recent, next, resume }: StatusPage): string {
  const goalLines = goals.map(
    ({ status, text, detail }) => `  ${MARKS[status]} ${text}${status === "blocked" && detail ? ` (${detail})` : ""}`,
  );
  const logLines = recent.map(
    ({ ts, summary, result }) => `  ${ts.slice(11, 19)}  ${summary}${result ? ` [${oneLine(result, 60)}]` : ""}`,
  );
  const block = resume && [
    `SESSION: ${resume.session}`,
    `TOPIC: ${oneLine(resume.topic, 200)}`,
    `NEXT_ACTION: ${next}`,
  ];
  const sections = [
    rows.flatMap(([label, value]) => (value ? [`${label.padEnd(9)}${value}`] : [])),
    ["Goals", ...goalLines],
    ["Last actions", ...logLines],
    [`Next: ${next}`],
    ...(block ? [["To resume in a new conversation, paste:"], block] : []),
  ];
  return `${sections.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** The session that a message names, if it starts with the block that `status` or cs-scientist-plugin prints. */
export function parseResumeBlock(text: string): string | null {
  const named = /^SESSION: *(\S.*?)\s+TOPIC:/.exec(text.replace(BLOCK_OPENING, "").slice(0, 1000))?.[1];
  if (!named || !text.includes("NEXT_ACTION:")) return null;
  return (/^([a-z0-9-]+_[a-z][a-z0-9-]*_\d{8})$/.exec(named) ?? STATE_PATH.exec(named))?.[1] ?? null;
}

function load(place: Place): State {
  const state = peek(place);
  mustHaveIronRuleFiles(place);
  return state;
}

function criticsText(state: State): string | null {
  const latest = state.driver ?? state.lastDriver;
  const unused = latest && !isFinished(state) && unusedCriticHost(state.settings, latest);
  if (unused) return `not on ${unused}; that takes: cs-scientist resume --critic-host ${unused}`;
  return latest?.critics ? `on ${latest.critics.host}` : null;
}

function driverText(state: State): string | null {
  const { driver, lastDriver } = state;
  if (!driver) return lastDriver?.kind === "replay" ? "replay of recorded replies" : null;
  return driver.kind === "manual" || liveDriver(state)
    ? driverName(driver)
    : `${driverName(driver)}, no longer running`;
}
