import { FIRST_RUN } from "../loader/catalog.ts";
import type { Status } from "../protocol/events.ts";
import { badInput, Fault } from "../protocol/fault.ts";
import { type Gone, goneSession, goneSessions, missingJournal } from "../store/gone.ts";
import { peek } from "../store/load.ts";
import { hasJournal, type Place, sessionDir, sessionIds } from "../store/project.ts";
import { homeOf, placeIn, type WorktreeSummary, worktreeKey, worktreeSessions } from "../store/worktrees.ts";
import { foldersWithNoJournal, noJournalAdvice } from "./no-journal.ts";

export interface SessionSummary {
  id: string;
  mode: string;
  topic: string;
  phase: string;
  status: Status | "unreadable" | "unchecked" | "missing";
  updated: string;
  /** Why it is unreadable or missing. */
  problem?: string;
  /** For a folder with no journal: the session that took it over. */
  continued_as?: string | null;
  /** For a session that was started with `--worktree`. */
  worktree?: WorktreeSummary;
}

/** Newest first. */
export function listSessions(root: string): SessionSummary[] {
  const time = ({ updated }: SessionSummary): number => Date.parse(updated) || 0;
  return sessionPlaces(root)
    .map((place) => ({ ...summarise(place), ...(place.root !== root && worktreeKey(place.root)) }))
    .sort((a, b) => time(b) - time(a));
}

/** The project's own sessions, and those in the worktrees that were made from it. */
export function sessionPlaces(root: string): Place[] {
  const ids = sessionIds(root);
  const apart = worktreeSessions(root).filter(
    (place) => !ids.includes(place.id) && (hasJournal(place) || goneSession(place)?.missed),
  );
  return [...ids.map((id) => ({ root, id })), ...apart];
}

/** Those that share this project's approvals. */
export function activeSessions(root: string): Place[] {
  return [...new Set([root, homeOf(root)])]
    .flatMap(sessionPlaces)
    .filter((place, at, all) => all.findIndex((each) => sessionDir(each) === sessionDir(place)) === at)
    .filter((place) => summarise(place).status === "active");
}

function isUnfinished({ status }: SessionSummary): boolean {
  return status !== "completed" && status !== "aborted";
}

/** The session named by a unique prefix; with none, the only unfinished one, else the newest if all are finished. */
export function chooseSession(root: string, prefix?: string): Place {
  const place = chooseFolder(root, prefix);
  if (!hasJournal(place)) throw badInput(noJournalAdvice(place));
  return place;
}

/** The unfinished sessions that were here and whose folder has been removed. */
export function missingSessions(root: string): SessionSummary[] {
  return goneSessions(root, [...sessionIds(root), ...foldersWithNoJournal(root)])
    .filter(({ missed }) => missed)
    .map(({ id, mode, topic, phase, updatedAt }) => {
      return { id, mode, topic, phase, status: "missing", updated: updatedAt, problem: missingJournal({ root, id }) };
    });
}

/** As `chooseSession`, but a folder with no journal will do: by its whole name, or when no session fits. */
export function chooseFolder(root: string, prefix?: string): Place {
  const ids = sessionPlaces(root).map(({ id }) => id);
  if (prefix !== undefined && ids.includes(prefix)) return placeIn(root, prefix);
  const starting = (names: string[]): string[] => names.filter((id) => id.startsWith(prefix ?? ""));
  const sessions = prefix === undefined ? usualSessions(root, ids) : starting(ids);
  const others = prefix === undefined && ids.length > 0 ? [] : foldersWithNoJournal(root);
  const gone = (): Gone[] => goneSessions(root, [...ids, ...others]);
  const meant =
    prefix === undefined
      ? others.length === 0 && missedLast(root, gone, sessions)
      : goneByName(gone(), prefix, [...sessions, ...others]);
  if (meant) return { root, id: meant.id };
  if (ids.length + others.length === 0) {
    const [newest] = gone();
    const last = newest ? ` The last one, ${newest.id}, has been deleted.` : "";
    throw badInput(`There is no session in ${root}.${last} Start one: ${FIRST_RUN}`);
  }
  const candidates = sessions.length > 0 ? sessions : starting(others);
  const id = others.find((name) => name === prefix) ?? (candidates.length === 1 ? candidates[0] : undefined);
  if (id) return placeIn(root, id);
  const cause =
    prefix === undefined
      ? `Several ${ids.length > 0 ? "sessions are unfinished" : "folders have no journal"}`
      : `${candidates.length > 0 ? "Several sessions start" : "No session starts"} with "${prefix}"`;
  const choices = (candidates.length > 0 ? candidates : [...ids, ...others]).map((name) => `\n  ${name}`).join("");
  throw badInput(`${cause}. Pick one with --session:${choices}`);
}

export function unreadable({ id }: Place, { message }: Fault): SessionSummary {
  return { id, mode: "", topic: "", phase: "", status: "unreadable", updated: "", problem: message };
}

/** An unfinished session that is gone is the one meant, unless the person has worked on another since or has one open. */
function missedLast(root: string, gone: () => Gone[], sessions: string[]): Gone | undefined {
  const present = sessions.map((id) => summarise(placeIn(root, id)));
  if (present.some(isUnfinished)) return undefined;
  const last = gone().find(({ missed }) => missed);
  return last && present.every(({ updated }) => Date.parse(updated) <= Date.parse(last.updatedAt)) ? last : undefined;
}

function goneByName(gone: Gone[], prefix: string, present: string[]): Gone | undefined {
  const fits = (id: string): boolean => id.startsWith(prefix);
  return gone.find(({ id }) => id === prefix) ?? (present.some(fits) ? undefined : gone.find(({ id }) => fits(id)));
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
    return unreadable(place, error);
  }
}
