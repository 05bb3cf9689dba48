// The questions that a look at the project can end in. Once one is answered, the interrupted step looks again.
import { join } from "node:path";
import { setCaveat } from "../../engine/lifecycle.ts";
import { jsonAt } from "../../engine/memory.ts";
import { ABORT, observe, type Steps } from "../../engine/mode.ts";
import { type Change, hashAt, withChanges } from "../../evidence/project/tree.ts";
import { keepEarlier, keepPresent, putBack } from "../../evidence/project/versions.ts";
import { jsonDocument, oneLine, visible } from "../../protocol/text.ts";
import { blobDir, freezeOf, keptDir } from "./bench.ts";
import { latest, ledgerOf, updateLedger, withUserEdits } from "./ledger.ts";
import { type DevScene, type DevTurn, type Memory, present } from "./memory.ts";
import type { Doubt } from "./ownership.ts";
import type { Interrupted } from "./watch.ts";

const WATCHED = ["baseline", "brief.baseline", "task", "red", "green", "amend", "verify", "current"];
const MOST_LISTED = 20;

const WHY: Record<Doubt["why"], string> = {
  frozen: "it is frozen, as a test or a setting of the tests",
  lost: "work of yours that was not committed is gone from it",
  unexpected: "no worker says that it changed it",
};

export const whoseSteps: Steps<Memory> = {
  whose: {
    kind: "ask",
    gateId: "CHANGED_FILES",
    template: "dev/whose",
    data(scene) {
      const doubts = doubtsOf(scene);
      const files = doubts.slice(0, MOST_LISTED).map(({ path, why, from, hash, before, after }) => ({
        path: visible(path),
        how: hash ? (from ? "changed" : "added") : "deleted",
        why: WHY[why],
        before: from && visible(before ?? "no copy could be kept"),
        after: after && visible(after),
      }));
      return { files, more: doubts.length - files.length };
    },
    options: ["mine", "worker", "restore", "abort"],
    blocked: "Files have changed, and a person must say whose the changes are.",
    accept(turn, choice) {
      if (choice === "mine") takeAsTheUsers(turn);
      if (choice === "worker") takeAsTheWorkers(turn);
      if (choice === "mine" || choice === "worker") recordLook(turn, []);
      return choice;
    },
    routes: { mine: "look.again", worker: "look.again", restore: "restore", abort: ABORT },
  },
  restore: observe<Memory, { restored: Change[]; folder: string }>({
    title: "Putting the files back",
    quiet: true,
    async observe(scene, bench) {
      const folder = keptDir(bench);
      const restored: Change[] = [];
      for (const { path, from, wasExecutable } of doubtsOf(scene)) {
        // The file may have changed again while the question was open, and a second try must not replace that copy.
        const copy = from && (await keepEarlier(blobDir(bench), path, from, join(folder, "before")));
        restored.push({ path, hash: from });
        if (from && !copy) continue;
        keepPresent(bench.root, path, join(folder, `after-${process.pid}`));
        putBack(bench.root, path, copy, wasExecutable);
      }
      return { restored, folder };
    },
    accept(turn, { restored, folder }) {
      recordLook(turn, restored);
      const paths = restored.map(({ path }) => path).join(", ");
      turn.note(
        "Changes that the user had undone",
        `The changes to these files were put back: ${paths}. Keep the user's own work in them.`,
      );
      turn.announce(`The files are put back where a copy was kept. What they held is in ${folder}`);
      return "restored";
    },
    routes: { restored: "look.again" },
  }),

  branch: {
    kind: "ask",
    gateId: "BRANCH",
    template: "dev/branch",
    data: (scene) => ({
      from: visible(ledgerOf(scene).branches.at(-1) ?? ""),
      to: visible(interrupted(scene).branch ?? ""),
    }),
    options: ["retry", "continue", "abort"],
    blocked: "The project is on another branch than the work began on.",
    accept(turn, choice) {
      if (choice !== "continue") return choice;
      const branches = [...ledgerOf(turn).branches, interrupted(turn).branch ?? ""];
      // Before the work has begun, the new branch is simply the one that it is done on.
      updateLedger(turn, { branches: turn.memory.frozen ? branches : branches.slice(-1) });
      if (turn.memory.frozen) setCaveat(turn, "branch", `the branch changed from ${oneLine(branches.join(" to "))}`);
      return choice;
    },
    routes: { retry: "look.again", continue: "look.again", abort: ABORT },
  },

  "look.again": {
    kind: "decide",
    decide: ({ memory }) => memory.interrupted ?? "",
    routes: Object.fromEntries(WATCHED.map((step) => [step, step])),
  },
};

function interrupted(scene: DevScene): Interrupted {
  return jsonAt(scene, scene.result(scene.memory.interrupted ?? ""));
}

function doubtsOf(scene: DevScene): Doubt[] {
  return interrupted(scene).doubts ?? [];
}

/** The next look starts from the interrupted one, so that nothing is asked twice. */
function recordLook(turn: DevTurn, restored: Change[]): void {
  const { tree, stamps } = interrupted(turn);
  turn.remember("look", turn.keep("look.json", jsonDocument({ tree: withChanges(tree, restored), stamps })));
  updateLedger(turn, { justClaimed: null });
}

function takeAsTheUsers(turn: DevTurn): void {
  const doubts = doubtsOf(turn);
  const ledger = withUserEdits(turn, ledgerOf(turn), doubts);
  updateLedger(turn, {
    ...ledger,
    removedTests: present(...ledger.removedTests, ...doubts.flatMap((each) => each.removedTests)),
  });
  const freeze = freezeOf(turn);
  const { tests, mixed, runner } = freeze.frozen;
  const within = (part: Record<string, string>): Doubt[] => doubts.filter(({ path }) => hashAt(part, path));
  const added = doubts.filter(({ why, path }) => why === "frozen" && !hashAt({ ...tests, ...mixed, ...runner }, path));
  const frozen = {
    ...freeze.frozen,
    tests: withChanges(tests, within(tests)),
    mixed: withChanges(mixed, within(mixed)),
    runner: withChanges(runner, [...within(runner), ...added]),
  };
  const refrozen = { tree: withChanges(freeze.tree, doubts), testFiles: freeze.testFiles, frozen };
  turn.remember("frozen", turn.keep("frozen.json", jsonDocument(refrozen)));
}

function takeAsTheWorkers(turn: DevTurn): void {
  const doubts = doubtsOf(turn);
  const { claimed, losses } = ledgerOf(turn);
  const lost = doubts.flatMap(({ why, path, before }) =>
    why === "lost" ? { path, loss: "most" as const, copy: before } : [],
  );
  updateLedger(turn, { claimed: present(...claimed, ...doubts.map(({ path }) => path)), losses: latest(losses, lost) });
}
