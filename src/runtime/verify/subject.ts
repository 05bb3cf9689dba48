import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { badInput } from "../../protocol/fault.ts";
import { JOBS, SESSIONS_FOLDER, sessionPath } from "../../protocol/paths.ts";
import { goneSession, goneSessions, missingJournal } from "../../store/gone.ts";
import { findRoot, hasJournal, type Place, sessionDir } from "../../store/project.ts";
import { worktreeSessions } from "../../store/worktrees.ts";
import { continuationOf, lostJournal } from "../no-journal.ts";
import { readWithin } from "../read-within.ts";

/** A session folder, wherever it is now. */
export interface Subject {
  dir: string;
  /** Null when the folder was copied without its project. */
  root: string | null;
}

/** `path` is a session folder, its journal, or a folder of a project, which stands for all the project's sessions. */
export function subjectsAt(path: string, prefix = ""): Subject[] {
  if (!existsSync(path)) {
    const place = removedAt(resolve(path));
    throw badInput(
      place ? missingJournal(place) : `${path} does not exist. Give a session's folder, or its project's.`,
    );
  }
  const real = realpathSync(path);
  const isFolder = statSync(real).isDirectory();
  if (!isFolder && basename(real) !== "journal.jsonl")
    throw badInput(`${path} is not a session. Give a session's folder, or its project's.`);
  const folder = isFolder ? real : dirname(real);
  const root = findRoot(folder);
  const present = isSession(folder)
    ? [folder]
    : [...sessionsIn(join(root, SESSIONS_FOLDER)), ...worktreeSessions(root).map(sessionDir).filter(isSession)];
  const gone = isSession(folder)
    ? []
    : goneSessions(
        root,
        present.map((dir) => basename(dir)),
      );
  const named = gone.filter(({ id }) => id.startsWith(prefix));
  const isPresent = present.some((dir) => basename(dir).startsWith(prefix));
  const meant =
    named.find(({ id }) => id === prefix) ?? (isPresent ? null : (named.find(({ missed }) => missed) ?? named[0]));
  if (meant) throw badInput(missingJournal({ root, id: meant.id }));
  if (present.length === 0)
    throw badInput(`There is no session in ${folder}. Give a session's folder, or its project's.`);
  // Beside others, an unfinished session that was removed fails as one that has lost its journal.
  const all = [...present, ...named.flatMap(({ id, missed }) => (missed ? join(root, SESSIONS_FOLDER, id) : []))];
  const exact = all.filter((dir) => basename(dir) === prefix);
  const starting = all.filter((dir) => basename(dir).startsWith(prefix));
  const current = starting.filter((dir) => !isContinued(dir));
  const chosen = [exact, current].find((dirs) => dirs.length > 0) ?? starting;
  if (chosen.length === 0) {
    const choices = all.map((dir) => `\n  ${basename(dir)}`).join("");
    throw badInput(`No session starts with "${prefix}". Pick one with --session:${choices}`);
  }
  return chosen.map((dir) => ({ dir, root: placeAt(dir)?.root ?? null }));
}

/** The session whose folder or journal was at this path, if the user's state knows of one. */
function removedAt(path: string): Place | null {
  const place = placeAt(basename(path) === "journal.jsonl" ? dirname(path) : path);
  if (!place || !existsSync(place.root)) return null;
  const real = { ...place, root: realpathSync(place.root) };
  return goneSession(real) && real;
}

function sessionsIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => !name.startsWith("."));
  return names
    .sort()
    .map((name) => join(folder, name))
    .filter(isSession);
}

/** One that has lost its journal must fail, and not be passed over. */
function isSession(dir: string): boolean {
  return ["journal.jsonl", "session_state.json", "activity_log.jsonl"].some((name) => existsSync(join(dir, name)));
}

/** The session that took it over stands for it, and says so. */
function isContinued(dir: string): boolean {
  const place = placeAt(dir);
  return place !== null && !hasJournal(place) && !lostJournal(place) && continuationOf(place) !== null;
}

/** Null for a folder that is in no project. */
export function placeAt(dir: string): Place | null {
  const sessions = basename(dirname(dir)) === JOBS ? resolve(dir, "../..") : dirname(dir);
  if (basename(sessions) !== SESSIONS_FOLDER) return null;
  return { root: resolve(sessions, ".."), id: relative(sessions, dir).replaceAll("\\", "/") };
}

/** A file by its path from the project root. Undefined when the project is not there, or the file never was in it. */
export function projectFile({ dir, root }: Subject, id: string, path: string): Buffer | null | undefined {
  const own = sessionPath(id, "");
  if (path.startsWith(own)) return readWithin(dir, path.slice(own.length));
  return root && !isAbsolute(path) ? readWithin(root, path) : undefined;
}
