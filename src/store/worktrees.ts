// Which worktrees belong to which project. It is kept outside both, so that no repository can claim another's approvals.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Worktree } from "../protocol/worktree.ts";
import { readJsonIfSound, writeWhole } from "./files.ts";
import { hasJournal, type Place } from "./project.ts";
import { projectStateFile } from "./user-state.ts";

const RECORD = "worktree.json";
const SESSIONS = "worktree-sessions";

/** Null for any other project, and once the worktree has been removed. */
export function worktreeOf(root: string): Worktree | null {
  const worktree = readJsonIfSound<Worktree>(projectStateFile(root, RECORD));
  return worktree && statSync(join(worktree.path, ".git"), { throwIfNoEntry: false })?.isFile() ? worktree : null;
}

export type WorktreeSummary = Pick<Worktree, "root" | "branch">;

/** For a command's JSON. */
export function worktreeKey(root: string): { worktree?: WorktreeSummary } {
  const worktree = worktreeOf(root);
  return worktree ? { worktree: { root, branch: worktree.branch } } : {};
}

/** The project whose settings, approvals and consents hold at this root. */
export function homeOf(root: string): string {
  return worktreeOf(root)?.home ?? root;
}

export function recordWorktree(worktree: Worktree): void {
  writeWhole(projectStateFile(worktree.root, RECORD), JSON.stringify(worktree));
}

/** The id stays taken in the project after its worktree is gone. */
export function recordSession(root: string, place: Place): void {
  writeWhole(sessionFile(root, place.id), JSON.stringify(place.root));
}

export function forgetSession(root: string, place: Place): void {
  rmSync(sessionFile(root, place.id), { force: true });
}

export function isWorktreeSession({ root, id }: Place): boolean {
  return existsSync(sessionFile(root, id));
}

/** The sessions that were started here with `--worktree`, and whose worktree is still there. */
export function worktreeSessions(root: string): Place[] {
  const folder = projectStateFile(root, SESSIONS);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((id) => {
    const there = readJsonIfSound<string>(join(folder, id));
    return there && worktreeOf(there) ? { root: there, id } : [];
  });
}

/** Where a session of this project is: here, or in its worktree. */
export function placeIn(root: string, id: string): Place {
  const here = { root, id };
  return (!hasJournal(here) && worktreeSessions(root).find((place) => place.id === id)) || here;
}

function sessionFile(root: string, id: string): string {
  return projectStateFile(root, join(SESSIONS, id));
}
