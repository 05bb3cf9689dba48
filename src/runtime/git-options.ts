// What `--commit` and `--worktree` need, checked before anything is written or any agent is paid.
import { commitObstacle } from "../evidence/commit/obstacles.ts";
import { gitList } from "../evidence/project/git.ts";
import { builtInModes } from "../loader/catalog.ts";
import { badInput } from "../protocol/fault.ts";
import type { Graph } from "../protocol/graph.ts";
import { SESSIONS_FOLDER } from "../protocol/paths.ts";
import { firstFew, visible } from "../protocol/text.ts";

const MOST_NAMED = 5;
const TAKEN_BY = { commit: "takesCommit", worktree: "takesWorktree" } as const;

/** Gives the lines for the person. */
export async function checkCommit(root: string, mode: Graph): Promise<string[]> {
  mustTake(mode, "commit");
  mustHaveNo(await commitObstacle(root), "commit");
  const theirs = await uncommittedFiles(root);
  return theirs
    ? [`Your uncommitted changes (${theirs}) stay out of the commit. If the work runs into them, you are asked.`]
    : [];
}

export function mustTake(
  mode: Pick<Graph, "name" | "takesCommit" | "takesWorktree">,
  option: keyof typeof TAKEN_BY,
): void {
  if (mode[TAKEN_BY[option]]) return;
  const takers = builtInModes.filter((each) => each[TAKEN_BY[option]]).map(({ name }) => name);
  throw badInput(
    `The ${mode.name} mode does not take --${option}, which is for ${takers.join(" and ")}. Leave it out.`,
  );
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
