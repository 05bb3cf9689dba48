import type { Status } from "../protocol/events.ts";
import { badInput, Fault } from "../protocol/fault.ts";
import { peek } from "../store/load.ts";
import { type Place, sessionIds } from "../store/project.ts";

export interface SessionSummary {
  id: string;
  mode: string;
  topic: string;
  phase: string;
  status: Status | "unreadable";
  updated: string;
  /** Why it is unreadable. */
  problem?: string;
}

/** Newest first. */
export function listSessions(root: string): SessionSummary[] {
  const time = ({ updated }: SessionSummary): number => Date.parse(updated) || 0;
  return sessionIds(root)
    .map((id) => summarise({ root, id }))
    .sort((a, b) => time(b) - time(a));
}

export function isUnfinished({ status }: SessionSummary): boolean {
  return status !== "completed" && status !== "aborted";
}

/** The session named by a unique prefix; with none, the only unfinished one, else the newest if all are finished. */
export function chooseSession(root: string, prefix?: string): Place {
  const ids = sessionIds(root);
  if (ids.length === 0) throw badInput(`There is no session in ${root}. Start one: cs-scientist run learn "QUESTION"`);
  const candidates = prefix === undefined ? usualSessions(root, ids) : ids.filter((id) => id.startsWith(prefix));
  const id = ids.find((name) => name === prefix) ?? (candidates.length === 1 ? candidates[0] : undefined);
  if (id) return { root, id };
  const cause =
    prefix === undefined
      ? "Several sessions are unfinished"
      : `${candidates.length > 0 ? "Several sessions start" : "No session starts"} with "${prefix}"`;
  const choices = (candidates.length > 0 ? candidates : ids).map((name) => `\n  ${name}`).join("");
  throw badInput(`${cause}. Pick one with --session:${choices}`);
}

function usualSessions(root: string, ids: string[]): string[] {
  if (ids.length === 1) return ids;
  const sessions = listSessions(root);
  const unfinished = sessions.filter(isUnfinished);
  return (unfinished.length > 0 ? unfinished : sessions.slice(0, 1)).map(({ id }) => id);
}

function summarise(place: Place): SessionSummary {
  try {
    const { mode, topic, phase, status, updatedAt } = peek(place);
    return { id: place.id, mode, topic, phase, status, updated: updatedAt };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { id: place.id, mode: "", topic: "", phase: "", status: "unreadable", updated: "", problem: error.message };
  }
}
