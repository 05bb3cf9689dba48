import { ABORT, type Steps } from "../../engine/mode.ts";
import { userSaid } from "../../engine/user-words.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { oneLine, visible } from "../../protocol/text.ts";
import { recordDecisions } from "./knowledge.ts";
import { type DevScene, isBrief, type Memory, present, scopeCommands, scopeOf, tasksOf } from "./memory.ts";
import { filesOf } from "./plan-checks.ts";
import { unprovable } from "./proofs.ts";

/** From a plan that has passed its review to the person's word on it. */
export const confirmSteps: Steps<Memory> = {
  planned: {
    kind: "decide",
    phase: "PLAN",
    decide(turn) {
      recordDecisions(turn);
      return turn.state.settings.yes ? "agreed" : "ask";
    },
    routes: { ask: "confirm", agreed: "agreed" },
  },
  confirm: {
    kind: "ask",
    gateId: "PLAN",
    template: "dev/confirm",
    data: (scene) => ({
      problem: oneLine(scopeOf(scene).problem),
      tasks: tasksOf(scene).map((task) => ({
        title: oneLine(task.title),
        files: oneLine(filesOf(task).join(", ")),
        tests: task.tests.length,
      })),
      unprovable: oneLine(unprovable(scene).join(", ")),
      plan: sessionPath(scene.state.id, "plan.md"),
      commands: unapproved(scene).map(visible),
    }),
    options: ["go", "revise", "abort"],
    accept(turn, choice) {
      if (choice === "go") turn.approve(unapproved(turn));
      return choice;
    },
    routes: { go: "agreed", revise: "confirm.guidance", abort: ABORT },
  },
  "confirm.guidance": {
    kind: "ask",
    gateId: "PLAN",
    template: "engine/guidance",
    data: () => ({}),
    accept(turn, guidance) {
      userSaid(turn, "What the user wants changed in the plan", guidance);
      return "replan";
    },
    routes: { replan: "replan" },
  },
  replan: {
    kind: "decide",
    decide: (turn) => (isBrief(turn) ? "brief" : "plan"),
    routes: { brief: "brief", plan: "plan" },
  },
  agreed: {
    kind: "decide",
    decide: (turn) => (turn.memory.baseline ? "tasks" : "baseline"),
    routes: { tasks: "task", baseline: "brief.baseline" },
  },
};

function unapproved(scene: DevScene): string[] {
  const planned = tasksOf(scene).flatMap(({ setup, command }) => [...setup, command]);
  return present(...scopeCommands(scene), ...planned).filter((command) => !scene.world.approved(command));
}
