// Makes a worktree on a new branch, ready for the project's tests.
import { accessSync, chmodSync, constants, existsSync, mkdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { git, mustGit } from "../../evidence/project/git.ts";
import { orNull } from "../../protocol/or-null.ts";
import { SESSIONS_FOLDER } from "../../protocol/paths.ts";
import type { Worktree } from "../../protocol/worktree.ts";
import { writeWhole } from "../../store/files.ts";
import { userStateDir } from "../../store/user-state.ts";
import { homeOf, recordWorktree } from "../../store/worktrees.ts";
import { copyIgnored } from "./ignored-files.ts";

/** So that `git add -A` leaves the session out, and `git worktree remove` refuses only when work would be lost. */
const IGNORE_SESSIONS = "/.gitignore\n/*_*_*/\n";

/** Null if the branch or the folder of that name is taken. */
export async function addWorktree(root: string, name: string): Promise<Worktree | null> {
  const checkout = realpathSync(await mustGit(root, ["rev-parse", "--show-toplevel"]));
  const branch = `cs-scientist/${name}`;
  if (await git(root, ["rev-parse", "--quiet", "--verify", `refs/heads/${branch}`])) return null;
  const path = join(await parentFor(checkout), `${basename(checkout)}-${name}`);
  // Of two starts at once, only one makes the folder.
  if (!mkdirSync(path, { recursive: true })) return null;
  const inner = resolve(path, await mustGit(root, ["rev-parse", "--show-prefix"]));
  const worktree: Worktree = { root: inner, path, branch, checkout, home: homeOf(root), lacks: [] };
  try {
    chmodSync(path, statSync(checkout).mode);
    await mustGit(root, ["worktree", "add", "--quiet", "--no-track", "-b", branch, path, "HEAD"]);
    worktree.lacks = await copyIgnored(checkout, path);
    const rules = join(inner, SESSIONS_FOLDER, ".gitignore");
    if (!existsSync(rules)) writeWhole(rules, IGNORE_SESSIONS);
    recordWorktree(worktree);
    return worktree;
  } catch (error) {
    await discardWorktree(worktree);
    throw error;
  }
}

/** Only for a worktree in which no work has begun. */
export async function discardWorktree({ checkout, path, branch }: Worktree): Promise<void> {
  await git(checkout, ["worktree", "remove", "--force", path]);
  rmSync(path, { recursive: true, force: true });
  await git(checkout, ["branch", "--delete", branch]);
}

/**
 * Beside the checkout, its runners do not find the worktree, and a path such as ../library still leads where it did.
 * Where that is in another repository, whose runners would find it, or cannot be written, it goes with the user's state.
 */
async function parentFor(checkout: string): Promise<string> {
  const beside = dirname(checkout);
  const mayWrite = beside !== checkout && orNull(() => accessSync(beside, constants.W_OK)) !== null;
  if (mayWrite && !(await git(beside, ["rev-parse", "--git-dir"]))) return beside;
  const apart = join(userStateDir(), "worktrees");
  mkdirSync(apart, { recursive: true });
  return realpathSync(apart);
}
