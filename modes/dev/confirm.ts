// From a plan that has passed its review to the person's word on it.
import { filesOf } from "cs-scientist/evidence";
import { type Ask, type Choose, oneLine, visible } from "cs-scientist/mode";
import { recordDecisions } from "./knowledge.ts";
import { unprovable } from "./requirements.ts";
import { type DevContext, distinct, isBrief, planPath, type State, scopeCommands, scopeOf, tasksOf } from "./state.ts";

export const planned: Choose<State, "ask" | "agreed"> = {
  route: (context) => [recordDecisions(context), context.session.settings.yes ? "agreed" : "ask"],
};

export const confirm: Ask<State> = {
  id: "PLAN",
  prompt: "questions/confirm.md",
  data: (context) => ({
    problem: oneLine(scopeOf(context).problem),
    tasks: tasksOf(context).map((task) => ({
      title: oneLine(task.title),
      files: oneLine(filesOf(task).join(", ")),
      tests: task.tests.length,
    })),
    unprovable: oneLine(unprovable(context).join(", ")),
    plan: planPath(context),
    commands: unapproved(context).map(visible),
  }),
  options: ["go", "revise", "abort"],
  approves: { option: "go", commands: unapproved },
  followUp: { option: "revise", title: "What the user wants changed in the plan" },
};

export const replan: Choose<State, "brief" | "plan"> = { route: (context) => (isBrief(context) ? "brief" : "plan") };

export const agreed: Choose<State, "tasks" | "baseline"> = {
  route: ({ state }) => (state.baseline ? "tasks" : "baseline"),
};

function unapproved(context: DevContext): string[] {
  const planned = tasksOf(context).flatMap(({ setup, command }) => [...setup, command]);
  return distinct(...scopeCommands(context), ...planned).filter((command) => !context.isApproved(command));
}
