// From a plan that has passed its review to the person's word on it.
import { filesOf } from "cs-scientist/evidence";
import { type Ask, type Choose, oneLine, visible } from "cs-scientist/mode";
import { recordDecisions } from "./knowledge.ts";
import { unprovable } from "./requirements.ts";
import {
  type DevContext,
  designOf,
  distinct,
  isBrief,
  isSized,
  planPath,
  type State,
  scopeCommands,
  scopeOf,
  tasksOf,
} from "./state.ts";

export const planned: Choose<State, "ask" | "agreed"> = {
  route(context) {
    const say = sizing(context);
    return [recordDecisions(context), context.session.settings.yes ? [say !== null && { say }, "agreed"] : "ask"];
  },
};

export const confirm: Ask<State> = {
  id: "PLAN",
  prompt: "questions/confirm.md",
  data: (context) => ({
    problem: oneLine(scopeOf(context).problem),
    cause: oneLine(designOf(context).cause ?? ""),
    requirements: scopeOf(context).requirements.map(({ id, text }) => ({ id: oneLine(id), text: oneLine(text) })),
    constraints: scopeOf(context).constraints.map((text) => oneLine(text)),
    sizing: sizing(context),
    mayExpand: mayExpand(context),
    tasks: tasksOf(context).map((task) => ({
      title: oneLine(task.title),
      files: oneLine(filesOf(task).join(", ")),
      tests: task.tests.length,
    })),
    unprovable: oneLine(unprovable(context).join(", ")),
    plan: planPath(context),
    commands: unapproved(context).map(visible),
  }),
  options: (context) => ["go", "revise", "abort", ...(mayExpand(context) ? ["expand"] : [])],
  after: (choice) => choice === "expand" && { state: { stepwise: true }, reopen: ["brief.review"] },
  approves: { option: "go", commands: unapproved },
  followUp: { option: "revise", title: "What the user wants changed in the plan" },
};

export const agreed: Choose<State, "tasks" | "baseline"> = {
  route: ({ state }) => (state.baseline ? "tasks" : "baseline"),
};

function mayExpand(context: DevContext): boolean {
  return isSized(context) && isBrief(context);
}

function sizing(context: DevContext): string | null {
  const { size, stepwise } = context.state;
  if (!isSized(context) || (stepwise && size !== "large")) return null;
  return stepwise
    ? "Sized as a large change, and planned step by step. --depth quick plans in one step."
    : `Sized as a ${size ?? "small"} change, and planned in one step. --depth standard always plans step by step.`;
}

function unapproved(context: DevContext): string[] {
  const planned = tasksOf(context).flatMap(({ setup, command, update }) => [...setup, command, update]);
  return distinct(...scopeCommands(context), ...planned).filter((command) => !context.isApproved(command));
}
