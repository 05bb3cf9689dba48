import { kept } from "../../engine/memory.ts";
import { ABORT, type Steps, type WorkerStep, worker } from "../../engine/mode.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { oneLine } from "../../protocol/text.ts";
import { designText, scopeText, taskText } from "./documents.ts";
import { type DevScene, type Memory, present, scopeCommands, taskCommand, taskLabel, taskOf } from "./memory.ts";
import { Coded } from "./results.ts";

const MOST_LINES_ASKED = 25;

export const iterateSteps: Steps<Memory> = {
  iterate: coding("ITERATE", "dev/iterate", (scene) =>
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
      turn.note("Guidance from the user", guidance);
      return turn.memory.awaiting === "red" ? "tests" : "code";
    },
    routes: { tests: "tests", code: "iterate" },
  },
};

/** A step that writes code against frozen tests. Its result only says what the runtime should look at next. */
export function coding(phase: string, template: string, data: (scene: DevScene) => object): WorkerStep<Memory> {
  return worker<Memory, Coded>({
    phase,
    role: "cs-scientist-dev",
    template,
    data: (scene) => ({ ...data(scene), frozen: scene.world.render("dev/frozen-guide", {}) }),
    result: Coded,
    access: projectAccess,
    thread: ({ memory }) => `code-${memory.starts}`,
    check: (_scene, { status, reason }) =>
      status === "amend_test" && !reason ? ["reason: say why the frozen test was wrong."] : [],
    accept(turn, { status, reason }) {
      if (status === "amend_test") turn.remember("plea", turn.keep("amendment.md", reason ?? ""));
      return status;
    },
    routes: { done: "judge", amend_test: "amend" },
  });
}

export function projectAccess(scene: DevScene): { project: true; commands: string[] } {
  const narrower = scene.memory.awaiting === "verify" ? null : taskCommand(scene);
  const commands = present(narrower, ...scopeCommands(scene)).filter((command) => scene.world.approved(command));
  return { project: true, commands };
}

export function changeData(scene: DevScene): object {
  return {
    scope: scopeText(scene),
    plan: sessionPath(scene.state.id, "plan.md"),
    commands: scene.world.render("dev/command-guide", projectAccess(scene)),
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
