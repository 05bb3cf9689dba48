// From a mode's definition to the steps that the engine turns.

import { apply, leave, routesOf } from "../engine/apply.ts";
import { contextOf, fill } from "../engine/context.ts";
import { graphOf, withPhases } from "../engine/graph.ts";
import type { Mode, Steps } from "../engine/mode.ts";
import { gateIdOf } from "../engine/names.ts";
import { advisoryStep } from "../engine/steps/advisory.ts";
import { agentStep, evaluatorStep } from "../engine/steps/agent.ts";
import { councilSteps } from "../engine/steps/council.ts";
import { consultStep, criticStep } from "../engine/steps/critic.ts";
import { gateSteps } from "../engine/steps/gate.ts";
import { askSteps } from "../engine/steps/question.ts";
import type { Turn } from "../engine/turn.ts";
import type { Changes } from "../mode/changes.ts";
import type { Context } from "../mode/context.ts";
import type { Definition } from "../mode/define.ts";
import type { AnyStep } from "../mode/steps.ts";
import { FREE_CRITIQUE } from "../protocol/records.ts";
import { runSteps } from "./run-step.ts";

/** The definition must have passed `faultsOf`. */
export function compile(name: string, declared: Definition, render: (template: string, data: object) => string): Mode {
  const definition = withPhases(declared);
  const steps = Object.entries(definition.steps);
  const groups = new Map(steps.map(([name, step]) => [name, stepsOf(name, step, definition.replan)]));
  return {
    name,
    definition,
    graph: graphOf(name, definition, groups),
    gates: [...new Set(steps.flatMap(([name, step]) => trackedGates(name, step)))],
    steps: Object.assign({}, ...groups.values()),
    context: (scene) => contextOf(scene, render),
  };
}

/** A declared step, and those that the runtime adds to it. */
export function stepsOf(name: string, step: AnyStep, replan?: string): Steps {
  const { phase } = step;
  switch (step.kind) {
    case "agent":
      return { [name]: agentStep(step) };
    case "evaluator":
      return { [name]: evaluatorStep(name, step) };
    case "gate":
      return step.advisory ? { [name]: advisoryStep(name, step) } : gateSteps(name, step, replan);
    case "critic":
      return { [name]: criticStep(name, step) };
    case "consult":
      return {
        [name]: consultStep(step, ({ context }) => ({ failures: step.failures(context), work: step.show(context) })),
      };
    case "council":
      return councilSteps(name, step);
    case "ask":
      return askSteps(name, step);
    case "run":
      return runSteps(name, step);
    case "observe":
      return {
        [name]: {
          ...step,
          observe: async ({ context }, bench) => step.observe(context, bench),
          accept: (turn: Turn, facts: unknown) => leave(turn, step, step.after?.(facts, turn.context)),
          routes: routesOf(step),
        },
      };
    case "choose":
      return {
        [name]: { kind: "decide", phase, decide: (turn) => leave(turn, step, step.route), routes: routesOf(step) },
      };
    case "document": {
      const path = ({ session }: Context): string => `${session.folder}/${step.path}`;
      const finish = (now: Context): Changes => ({ publish: { [path(now)]: fill(now, step.template, step.data) } });
      return stepsOf(name, { kind: "end", phase, finish, result: path });
    }
    case "end": {
      const decide = (turn: Turn): string => {
        apply(turn, step.finish);
        return turn.value(step.result);
      };
      return { [name]: { kind: "end", phase, decide, routes: {} } };
    }
  }
}

function trackedGates(name: string, step: AnyStep): string[] {
  if (step.kind !== "gate" || step.advisory || step.unlisted) return [];
  return [gateIdOf(name, step), ...(step.alsoDecides ?? [])].filter((gate) => gate !== FREE_CRITIQUE);
}
