// What keeps a repository from taking a commit. Each answer is a cause and the next step, or null.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, mustGit, runGit } from "../project/git.ts";

const UNDER_WAY = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

export async function repositoryObstacle(root: string): Promise<string | null> {
  const { output, complaint } = await runGit(root, ["rev-parse", "--show-prefix"]);
  if (!output && !(await git(root, ["--version"]))) return "git was not found. Install it";
  if (!output && existsSync(join(root, ".git"))) return `git cannot read this repository. It says: ${complaint}`;
  const isIgnored = output?.toString().trim() && (await git(root, ["check-ignore", "--quiet", "."]));
  return output && !isIgnored ? null : `${root} is not in a git repository. Run git init there and commit your files`;
}

export async function identityObstacle(root: string): Promise<string | null> {
  const known = await Promise.all(["AUTHOR", "COMMITTER"].map((who) => git(root, ["var", `GIT_${who}_IDENT`])));
  return known.every(Boolean) ? null : "git does not know who you are. Set user.name and user.email with git config";
}

export async function commitObstacle(root: string): Promise<string | null> {
  return (await repositoryObstacle(root)) ?? (await branchObstacle(root)) ?? identityObstacle(root);
}

async function branchObstacle(root: string): Promise<string | null> {
  const folder = await mustGit(root, ["rev-parse", "--absolute-git-dir"]);
  const [, operation] = Object.entries(UNDER_WAY).find(([name]) => existsSync(join(folder, name))) ?? [];
  if (operation) return `a ${operation} is in progress. Finish it, or run git ${operation} --abort`;
  if (await mustGit(root, ["ls-files", "--unmerged", ":/"]))
    return "some files have conflicts. Resolve those that git status lists";
  const branch = await git(root, ["symbolic-ref", "--quiet", "HEAD"]);
  return branch ? null : "HEAD is detached, so the commit would be on no branch. Make one with git switch -c NAME";
}
