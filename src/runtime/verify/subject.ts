import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { badInput } from "../../protocol/fault.ts";
import { SESSIONS_FOLDER, sessionPath } from "../../protocol/paths.ts";
import { findRoot } from "../../store/project.ts";
import { readUpTo } from "../world.ts";

/** A session folder, wherever it is now. */
export interface Subject {
  dir: string;
  /** Null when the folder was copied without its project. */
  root: string | null;
}

/** `path` is a session folder, its journal, or a folder of a project, which stands for all the project's sessions. */
export function subjectsAt(path: string, prefix = ""): Subject[] {
  if (!existsSync(path)) throw badInput(`${path} does not exist. Give a session's folder, or its project's.`);
  const real = realpathSync(path);
  const isFolder = statSync(real).isDirectory();
  if (!isFolder && basename(real) !== "journal.jsonl")
    throw badInput(`${path} is not a session. Give a session's folder, or its project's.`);
  const folder = isFolder ? real : dirname(real);
  const all = isSession(folder) ? [folder] : sessionsIn(join(findRoot(folder), SESSIONS_FOLDER));
  if (all.length === 0) throw badInput(`There is no session in ${folder}. Give a session's folder, or its project's.`);
  const exact = all.filter((dir) => basename(dir) === prefix);
  const chosen = exact.length > 0 ? exact : all.filter((dir) => basename(dir).startsWith(prefix));
  if (chosen.length === 0) {
    const choices = all.map((dir) => `\n  ${basename(dir)}`).join("");
    throw badInput(`No session starts with "${prefix}". Pick one with --session:${choices}`);
  }
  return chosen.map((dir) => ({
    dir,
    root: basename(dirname(dir)) === SESSIONS_FOLDER ? resolve(dir, "../..") : null,
  }));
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

/** The journal may be a stranger's: a path that climbs out of `folder`, or is no regular file, reads as missing. */
export function readWithin(folder: string, path: string): Buffer | null {
  const inner = relative(folder, resolve(folder, path));
  if (inner.split(sep)[0] === ".." || isAbsolute(inner)) return null;
  return readUpTo(join(folder, inner), Number.POSITIVE_INFINITY);
}

/** A file by its path from the project root. Undefined when the project is not there to look in. */
export function projectFile({ dir, root }: Subject, id: string, path: string): Buffer | null | undefined {
  const own = sessionPath(id, "");
  if (path.startsWith(own)) return readWithin(dir, path.slice(own.length));
  return root ? readWithin(root, path) : undefined;
}
