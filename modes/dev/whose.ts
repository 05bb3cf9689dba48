// The questions that a look at the project can end in.
import {
  type FileChange,
  type Interrupted,
  type Restored,
  refreeze,
  restoreFiles,
  takeAsTheUsers,
  takeAsTheWorkers,
  type UnclearEdit,
  withChanges,
} from "cs-scientist/evidence";
import { type Ask, type Changes, type Choose, keepJson, type Observe, oneLine, visible } from "cs-scientist/mode";
import { freezeOf, keepLedger, ledgerOf, workOf } from "./project.ts";
import type { DevContext, State, WatchedStep } from "./state.ts";

const MOST_LISTED = 20;

const WHY: Record<UnclearEdit["why"], string> = {
  frozen: "it is frozen, as a test or a setting of the tests",
  lost: "work of yours that was not committed is gone from it",
  unexpected: "no worker says that it changed it",
};

export const whose: Ask<State> = {
  id: "CHANGED_FILES",
  prompt: "questions/whose.md",
  data(context) {
    const edits = unclearEdits(context);
    const files = edits.slice(0, MOST_LISTED).map(({ path, why, from, hash, before, after }) => ({
      path: visible(path),
      how: hash ? (from ? "changed" : "added") : "deleted",
      why: WHY[why],
      before: from && visible(before ?? "no copy could be kept"),
      after: after && visible(after),
    }));
    return { files, more: edits.length - files.length };
  },
  options: ["mine", "worker", "restore", "abort"],
  blocked: "Files have changed, and a person must say whose the changes are.",
  after(choice, context) {
    const edits = unclearEdits(context);
    if (choice === "worker") return [keepLedger(takeAsTheWorkers(ledgerOf(context), edits)), keepLook(context)];
    if (choice !== "mine") return null;
    const frozen = keepJson("frozen", refreeze(freezeOf(context), edits));
    return [keepLedger(takeAsTheUsers(workOf(context), edits)), { state: { frozen } }, keepLook(context)];
  },
};

export const restore: Observe<State, Restored> = {
  title: "Putting the files back",
  quiet: true,
  observe: (context, bench) => restoreFiles(bench, unclearEdits(context)),
  after({ restored, folder }, context) {
    const paths = restored.map(({ path }) => path).join(", ");
    const text = `The changes to these files were put back: ${paths}. Keep the user's own work in them.`;
    return [
      keepLook(context, restored),
      { note: { title: "Changes that the user had undone", text } },
      { say: `The files are put back where a copy was kept. What they held is in ${folder}` },
    ];
  },
};

export const branch: Ask<State> = {
  id: "BRANCH",
  prompt: "questions/branch.md",
  data: (context) => ({
    from: visible(ledgerOf(context).branches.at(-1) ?? ""),
    to: visible(interruptedLook(context).branch ?? ""),
  }),
  options: ["retry", "continue", "abort"],
  blocked: "The project is on another branch than the work began on.",
  after(choice, context) {
    if (choice !== "continue") return null;
    const branches = [...ledgerOf(context).branches, interruptedLook(context).branch ?? ""];
    // Before the work has begun, the new branch is simply the one that it is done on.
    if (!context.state.frozen) return keepLedger({ branches: branches.slice(-1) });
    const caveat = `the branch changed from ${oneLine(branches.join(" to "))}`;
    return [keepLedger({ branches }), { caveats: { branch: caveat } }];
  },
};

export const lookAgain: Choose<State, WatchedStep> = { route: ({ state }) => state.interrupted };

function interruptedLook({ state, steps }: DevContext): Interrupted {
  return steps[state.interrupted ?? ""];
}

function unclearEdits(context: DevContext): UnclearEdit[] {
  return interruptedLook(context).doubts ?? [];
}

/** The next look starts from the interrupted one, so that nothing is asked twice. */
function keepLook(context: DevContext, restored: FileChange[] = []): Changes<State> {
  const { tree, stamps } = interruptedLook(context);
  const look = keepJson("look", { tree: withChanges(tree, restored), stamps });
  return [{ state: { look } }, keepLedger({ justClaimed: null })];
}
