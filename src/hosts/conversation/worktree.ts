// A host roots its agents' tools in the conversation's folder. From the checkout they would edit the checkout.
import { shellLine } from "../../evidence/shell.ts";
import { badInput, refused } from "../../protocol/fault.ts";
import type { Graph } from "../../protocol/graph.ts";
import { mustTake } from "../../runtime/git-options.ts";
import { findRoot, type Place } from "../../store/project.ts";
import { worktreeOf } from "../../store/worktrees.ts";
import type { StartOptions } from "./option-words.ts";
import type { Host } from "./vocabulary.ts";

export function noWorktreeHere(mode: Graph, topic: string, { depth, commit, sources = [] }: StartOptions): Error {
  mustTake(mode, "worktree");
  const command = shellLine([
    ...["cs-scientist", "run", mode.name, "--worktree"],
    ...(commit ? ["--commit"] : []),
    ...(depth ? ["--depth", depth] : []),
    ...sources.flatMap((source) => ["--source", source]),
    ...(topic.startsWith("-") ? ["--"] : []),
    topic.trim() || "YOUR REQUEST",
  ]);
  return badInput(
    `This conversation's agents work in its own folder, so --worktree needs a terminal. Nothing was started. Run:\n\n  ${command}\n\n` +
      'Or put "start" for "run", open a conversation in the worktree that it names, and type /cs-scientist resume.',
  );
}

/** `commands` do the same from a terminal. */
export function mustBeInItsFolder(host: Host, { root, id }: Place, ...commands: string[][]): void {
  if (root === findRoot(host.cwd) || !worktreeOf(root)) return;
  const lines = commands.map((words) => shellLine(["cs-scientist", ...words, "--session", id]));
  throw refused(
    `${id} works in the worktree ${root}, and this conversation's agents would work here. ` +
      `Open a conversation in that folder, or run in a terminal:\n\n  ${lines.join(" && ")}`,
  );
}
