import { kept } from "../../engine/memory.ts";
import { ABORT, type Steps, type WorkerStep, worker } from "../../engine/mode.ts";
import { userSaid } from "../../engine/user-words.ts";
import { normalPath } from "../../evidence/project/paths.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { firstFew, oneLine } from "../../protocol/text.ts";
import { designText, scopeText, taskText } from "./documents.ts";
import { ledgerOf, updateLedger } from "./ledger.ts";
import {
  type DevScene,
  type DevTurn,
  type Memory,
  present,
  scopeCommands,
  taskCommand,
  taskLabel,
  taskOf,
  tasksSoFar,
} from "./memory.ts";
import { Coded } from "./results.ts";

const MOST_LINES_ASKED = 25;
const MOST_FILES_NAMED = 20;

/** What every step has whose worker edits the project. */
export const editing: Pick<WorkerStep<Memory>, "access" | "opened"> = {
  access: projectAccess,
  opened: (turn) => claim(turn, []),
};

export const iterateSteps: Steps<Memory> = {
  iterate: coding("Not green yet: fixing what failed", "ITERATE", "dev/iterate", (scene) =>
    scene.memory.awaiting === "verify" ? changeData(scene) : taskData(scene),
  ),
  judge: {
    kind: "decide",
    decide: ({ memory }) => (memory.awaiting === "verify" ? "verify" : "green"),
    routes: { green: "green", verify: "verify" },
  },
  stuck: {
    kind: "ask",
    phase: "ITERATE",
    gateId: "ITERATE",
    template: "dev/stuck",
    data: (scene) => ({ ...failureData(scene), tries: scene.memory.tries.length, awaiting: scene.memory.awaiting }),
    options: ["retry", "replan", "abort"],
    blocked: "The work keeps failing, and a person must decide.",
    accept(turn, choice) {
      turn.remember("tries", []);
      return choice;
    },
    routes: { retry: "stuck.guidance", replan: "replan", abort: ABORT },
  },
  "stuck.guidance": {
    kind: "ask",
    gateId: "ITERATE",
    template: "engine/guidance",
    data: () => ({}),
    blocked: "The worker waits for guidance.",
    accept(turn, guidance) {
      userSaid(turn, "Guidance from the user", guidance);
      return turn.memory.awaiting === "red" ? "tests" : "code";
    },
    routes: { tests: "tests", code: "iterate" },
  },
};

/** A step that writes code against frozen tests. Its result only says what the runtime should look at next. */
export function coding(
  title: WorkerStep<Memory>["title"],
  phase: string,
  template: string,
  data: (scene: DevScene) => object,
): WorkerStep<Memory> {
  return worker<Memory, Coded>({
    title,
    phase,
    role: "cs-scientist-dev",
    template,
    data: (scene) => ({ ...data(scene), frozen: scene.world.render("dev/frozen-guide", {}) }),
    result: Coded,
    ...editing,
    thread: ({ memory }) => `code-${memory.starts}`,
    check: (_scene, { status, reason }) =>
      status === "amend_test" && !reason ? ["reason: say why the frozen test was wrong."] : [],
    accept(turn, { status, reason, changed }) {
      // A plea to amend is the worker's word that it edited the task's tests.
      const amended =
        status === "amend_test" ? tasksSoFar(turn).flatMap(({ tests }) => tests.map(({ file }) => file)) : [];
      claim(turn, [...changed, ...amended]);
      if (status === "amend_test") turn.remember("plea", turn.keep("amendment.md", reason ?? ""));
      return status;
    },
    routes: { done: "judge", amend_test: "amend" },
  });
}

/** Notes that a worker has been at work, and which files it says that it changed. */
export function claim(turn: DevTurn, changed: string[]): void {
  const { claimed, justClaimed } = ledgerOf(turn);
  const paths = changed.map(normalPath);
  updateLedger(turn, {
    claimed: present(...claimed, ...paths),
    justClaimed: present(...(justClaimed ?? []), ...paths),
  });
}

function projectAccess(scene: DevScene): { project: true; commands: string[] } {
  const narrower = scene.memory.awaiting === "verify" ? null : taskCommand(scene);
  const commands = present(narrower, ...scopeCommands(scene)).filter((command) => scene.world.approved(command));
  return { project: true, commands };
}

export function changeData(scene: DevScene): object {
  return {
    scope: scopeText(scene),
    plan: sessionPath(scene.state.id, "plan.md"),
    commands: scene.world.render("dev/command-guide", {
      ...projectAccess(scene),
      theirs: firstFew(
        ledgerOf(scene).userEdits.map(({ path }) => path),
        MOST_FILES_NAMED,
      ),
    }),
  };
}

export function taskData(scene: DevScene): object {
  return {
    ...changeData(scene),
    label: taskLabel(scene),
    design: designText(scene),
    task: taskText(scene, taskOf(scene)),
  };
}

/** The start of the last failure, fit for a terminal, and where the whole of it is. */
export function failureData(scene: DevScene): { lines: string[]; path: string } {
  const ref = kept(scene, "failure");
  const lines = scene
    .read(ref)
    .split("\n")
    .map((line) => oneLine(line, 300));
  return { lines: lines.filter((line) => !/^`*$/.test(line)).slice(0, MOST_LINES_ASKED), path: scene.pathOf(ref) };
}
