// What `--commit` and `--worktree` need, checked before anything is written or any agent is paid.
import { commitObstacle, identityObstacle, repositoryObstacle } from "../evidence/commit/obstacles.ts";
import { gitList, headCommit } from "../evidence/project/git.ts";
import { builtInModes } from "../loader/catalog.ts";
import { badInput } from "../protocol/fault.ts";
import type { Graph } from "../protocol/graph.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { firstFew, visible } from "../protocol/text.ts";

const MOST_NAMED = 5;
const TAKEN_BY = { commit: "takesCommit", worktree: "takesWorktree", base: "takesBase" } as const;

/** Gives the lines for the person. */
export async function checkOptions(
  root: string,
  mode: Graph,
  { commit, worktree }: { commit?: boolean; worktree?: boolean },
): Promise<string[]> {
  if (worktree) {
    mustTake(mode, "worktree");
    mustHaveNo(await worktreeObstacle(root), "worktree");
  }
  if (commit) {
    mustTake(mode, "commit");
    // A new worktree is on a branch, whatever the checkout is in the middle of.
    mustHaveNo(await (worktree ? identityObstacle : commitObstacle)(root), "commit");
  }
  const theirs = await uncommittedFiles(root);
  const fate = worktree
    ? "are not in the worktree, which starts from your last commit"
    : "stay out of the commit. If the work runs into them, you are asked";
  return theirs ? [`Your uncommitted changes (${theirs}) ${fate}.`] : [];
}

export function mustTake(
  mode: Pick<Graph, "name" | "takesCommit" | "takesWorktree" | "takesBase">,
  option: keyof typeof TAKEN_BY,
): void {
  if (mode[TAKEN_BY[option]]) return;
  const takers = builtInModes.filter((each) => each[TAKEN_BY[option]]).map(({ name }) => name);
  throw badInput(
    `The ${mode.name} mode does not take --${option}, which is for ${takers.join(" and ")}. Leave it out.`,
  );
}

async function worktreeObstacle(root: string): Promise<string | null> {
  const obstacle = await repositoryObstacle(root);
  if (obstacle || (await headCommit(root))) return obstacle;
  return "a worktree starts from the last commit, and nothing here is committed yet. Commit your files";
}

function mustHaveNo(obstacle: string | null, option: keyof typeof TAKEN_BY): void {
  if (obstacle) throw badInput(`--${option} cannot work here: ${visible(obstacle)}. Then try again.`);
}

/** A few of them, in words. Empty if there are none. */
async function uncommittedFiles(root: string): Promise<string> {
  const others = [":/", `:!${SESSIONS_FOLDER}`];
  const lines = await gitList(root, [
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=normal",
    ...others,
  ]);
  return visible(firstFew(lines?.map((line) => line.slice(3)) ?? [], MOST_NAMED));
}
