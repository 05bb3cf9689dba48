// The engine's steps for an `ask`.
import type { Steps } from "../engine/mode.ts";
import { userSaid } from "../engine/user-words.ts";
import type { StepOf } from "../mode/steps.ts";
import { visible } from "../protocol/text.ts";
import { leave, routesOf } from "./apply.ts";
import { contextOf, fill, type Loaded, resolve } from "./context.ts";
import { gateIdOf } from "./names.ts";

export function askSteps(mode: Loaded, name: string, step: StepOf<"ask">): Steps<unknown> {
  const { options, followUp, approves, blocked } = step;
  const gateId = gateIdOf(name, step);
  const routes = routesOf(step);
  const guidance = `${name}.guidance`;
  const steps: Steps<unknown> = {
    [name]: {
      kind: "ask",
      phase: step.phase,
      gateId,
      question: (scene) => fill(contextOf(mode, scene), step.prompt, step.data),
      options: options && ((scene) => resolve(options, contextOf(mode, scene))),
      blocked,
      accept(turn, answer, action) {
        const context = contextOf(mode, turn);
        if (approves?.option === answer) {
          const shown = turn.read(action.prompt);
          turn.approve(approves.commands(context).filter((command) => shown.includes(visible(command))));
        }
        if (!options && !step.private) userSaid(turn, "The user's answer", answer, action.prompt);
        return leave(turn, mode, step, step.after?.(answer, context), options && answer);
      },
      routes: followUp ? { ...routes, [followUp.option]: guidance } : routes,
    },
  };
  if (followUp)
    steps[guidance] = {
      kind: "ask",
      gateId,
      question: (scene) => scene.world.render("engine/guidance", {}),
      blocked: blocked && "The work waits for the user's guidance.",
      accept(turn, words) {
        userSaid(turn, followUp.title ?? "What the user wants changed", words);
        return "next";
      },
      routes: { next: routes[followUp.option] ?? "" },
    };
  return steps;
}
