// The engine's steps for an `ask`.
import type { StepOf } from "../../mode/steps.ts";
import { visible } from "../../protocol/text.ts";
import { leave, routesOf } from "../apply.ts";
import { fill } from "../context.ts";
import type { AskStep, Steps } from "../mode.ts";
import { gateIdOf } from "../names.ts";
import type { Turn } from "../turn.ts";
import { userSaid } from "../user-words.ts";

export const WANTS_CHANGED = "What the user wants changed";

export function askSteps(name: string, step: StepOf<"ask">): Steps {
  const { options, followUp, approves, blocked } = step;
  const gateId = gateIdOf(name, step);
  const routes = routesOf(step);
  const guidance = `${name}.guidance`;
  const question: AskStep = {
    ...step,
    gateId,
    question: ({ context }) => fill(context, step.prompt, step.data),
    accept(turn, answer, action) {
      if (approves?.option === answer) {
        const shown = turn.read(action.prompt);
        turn.approve(approves.commands(turn.context).filter((command) => shown.includes(visible(command))));
      }
      if (!options && !step.private) userSaid(turn, "The user's answer", answer, action.prompt);
      return leave(turn, step, step.after?.(answer, turn.context), options && answer);
    },
    routes: followUp ? { ...routes, [followUp.option]: guidance } : routes,
  };
  if (!followUp) return { [name]: question };
  const { option, title = WANTS_CHANGED } = followUp;
  const waiting = blocked && "The work waits for the user's guidance.";
  return { [name]: question, [guidance]: guidanceStep({ gateId, blocked: waiting }, title, routes[option] ?? "") };
}

/** Asks what should be done differently. Every later agent gets the answer under `title`. */
export function guidanceStep(
  fields: Pick<AskStep, "gateId" | "blocked">,
  title: string,
  next: string,
  before?: (turn: Turn) => void,
): AskStep {
  return {
    ...fields,
    kind: "ask",
    question: ({ world }) => world.render("engine/guidance", {}),
    accept(turn, words) {
      before?.(turn);
      userSaid(turn, title, words);
      return "next";
    },
    routes: { next },
  };
}
