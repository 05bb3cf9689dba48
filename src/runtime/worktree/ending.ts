import { git } from "../../evidence/project/git.ts";
import { shellLine } from "../../evidence/shell.ts";
import { worktreeOf } from "../../store/worktrees.ts";

/** Where a finished session's work is, and how to merge and remove it. Empty if it had no worktree. */
export async function worktreeEnding(root: string): Promise<string[]> {
  const worktree = worktreeOf(root);
  if (!worktree) return [];
  const { path, checkout, branch } = worktree;
  const [here, there] = [path, checkout].map((folder) => shellLine(["git", "-C", folder]));
  const isUncommitted = (await git(path, ["status", "--porcelain"]))?.length;
  const isMerged = await git(checkout, ["merge-base", "--is-ancestor", branch, "HEAD"]);
  return [
    `The work is on the branch ${branch}, in ${path}`,
    ...(isUncommitted ? [`To commit what is not committed there: ${here} add -A && ${here} commit`] : []),
    ...(isUncommitted || !isMerged ? [`To merge it: ${there} merge ${branch}`] : []),
    `To remove it, and this session's folder with it: ${there} worktree remove ${shellLine([path])} && ${there} branch -d ${branch}`,
  ];
}
