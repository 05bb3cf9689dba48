/** A git worktree that `--worktree` made. Paths are absolute. */
export interface Worktree {
  /** The project's root in it, where the paths of its session start. */
  root: string;
  /** Its own top folder. That is `root`, unless the project is a folder of its repository. */
  path: string;
  branch: string;
  /** The top folder of the checkout that it was made from. */
  checkout: string;
  /** The root of the project whose settings and approvals hold in it. */
  home: string;
  /** What the checkout has and it lacks, each as a sentence with the command that supplies it. */
  lacks: string[];
}
