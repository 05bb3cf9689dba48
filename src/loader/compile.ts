// From a mode's definition to the steps that the engine turns.
import { councilSteps } from "../engine/council.ts";
import { consultStep } from "../engine/gate.ts";
import { type Mode, type Steps, topicOf } from "../engine/mode.ts";
import type { Scene, Turn } from "../engine/turn.ts";
import type { Changes } from "../mode/changes.ts";
import type { Context, Untyped } from "../mode/context.ts";
import type { AnyStep } from "../mode/steps.ts";
import type { Ref } from "../protocol/action.ts";
import { FREE_CRITIQUE } from "../protocol/records.ts";
import { agentStep, evaluatorStep } from "./agents.ts";
import { apply, leave, routesOf } from "./apply.ts";
import { contextOf, fill, type Loaded, resolve } from "./context.ts";
import { criticStep, gateStepsOf } from "./critics.ts";
import { graphOf, withPhases } from "./graph.ts";
import { gateIdOf, mustBeWritable } from "./names.ts";
import { observeStep, runSteps } from "./observations.ts";
import { askSteps } from "./questions.ts";

const GIST_LINES = 12;

/** The definition must have passed `faultsOf`. */
export function compile(loaded: Loaded): Mode {
  const definition = withPhases(loaded.definition);
  const mode = { ...loaded, definition };
  const context = (scene: Scene): Context => contextOf(mode, scene);
  const declared = Object.entries(definition.steps);
  const groups = new Map(declared.map(([name, step]) => [name, stepsOf(mode, name, step)]));
  const graph = graphOf(mode, groups);
  const { reopen, withhold, viewerOpened, request } = definition;

  /** Records the changes, and gives the step that they name. */
  const enter = (turn: Turn, changes: Changes<Untyped, string>, usual?: string): string => {
    const name = apply(turn, mode, changes) ?? usual ?? "";
    if (!groups.has(name)) throw new Error(`The mode gave "${name}" as the step to enter, and has no such step.`);
    return name;
  };

  return {
    name: mode.name,
    graph,
    context,
    phases: Object.fromEntries(
      Object.entries(definition.phases ?? {}).map(([phase, goal]) => [phase, (scene) => resolve(goal, context(scene))]),
    ),
    gates: [...new Set(declared.flatMap(([name, step]) => trackedGates(name, step)))],
    takesSources: graph.takesSources,
    start: graph.start,
    steps: Object.assign({}, ...groups.values()),
    open: (intake, world) => ({
      topic: definition.topic?.(intake, world.exists) ?? topicOf(intake.text),
      begin(turn) {
        for (const [key, value] of Object.entries(definition.state ?? {}))
          turn.emit({ type: "remembered", key, value });
        if (request !== null)
          turn.emit({ type: "remembered", key: "request", value: turn.store("request.md", intake.text) });
        apply(turn, mode, definition.start?.(intake, context(turn)));
      },
    }),
    request: (scene) => (request ? request(context(scene)) : ((scene.state.memory.request as Ref | undefined) ?? null)),
    withhold: withhold && ((scene, text) => withhold(text, context(scene))),
    rejudge(turn, paths) {
      if (!definition.rejudge) return gateOver(mode, turn, paths);
      const name = apply(turn, mode, definition.rejudge(paths, context(turn)));
      return name ? enter(turn, name) : null;
    },
    redo: (turn, phase) =>
      enter(turn, definition.redo?.(phase, context(turn)), declared.find(([, step]) => step.phase === phase)?.[0]),
    reopen: reopen && ((turn, report) => enter(turn, reopen(report, context(turn)), graph.start)),
    gist: (scene) => definition.gist?.(context(scene)) ?? startOfResult(scene),
    views: (scene) =>
      Object.entries(definition.views?.(context(scene)) ?? {}).map(([path, text]) => ({
        path: mustBeWritable(scene, path),
        text,
      })),
    inbox: definition.inbox,
    viewerOpened: viewerOpened && ((turn, outcome) => void apply(turn, mode, viewerOpened(outcome, context(turn)))),
  };
}

/** A declared step, and those that the runtime adds to it. */
export function stepsOf(mode: Loaded, name: string, step: AnyStep): Steps<unknown> {
  const context = (scene: Scene): Context => contextOf(mode, scene);
  const { phase } = step;
  switch (step.kind) {
    case "agent":
      return { [name]: agentStep(mode, name, step) };
    case "evaluator":
      return { [name]: evaluatorStep(mode, name, step) };
    case "gate":
      return gateStepsOf(mode, name, step);
    case "critic":
      return { [name]: criticStep(mode, name, step) };
    case "consult":
      return {
        [name]: consultStep({
          domain: (scene) => step.domain(context(scene)),
          failures: (scene) => step.failures(context(scene)),
          artifact: (scene) => step.show(context(scene)),
          onward: step.next,
        }),
      };
    case "council":
      return councilSteps(name, {
        brief: (scene) => step.brief(context(scene)),
        options: (scene) => step.options(context(scene)),
        onward: step.next,
      });
    case "ask":
      return askSteps(mode, name, step);
    case "run":
      return runSteps(mode, name, step);
    case "observe":
      return { [name]: observeStep(mode, step) };
    case "choose": {
      const decide = (turn: Turn): string => leave(turn, mode, step, step.route);
      return { [name]: { kind: "decide", phase, decide, routes: routesOf(step) } };
    }
    case "document": {
      const path = ({ session }: Context): string => `${session.folder}/${step.path}`;
      const finish = (now: Context): Changes => ({ publish: { [path(now)]: fill(now, step.template, step.data) } });
      return stepsOf(mode, name, { kind: "end", phase, finish, result: path });
    }
    case "end": {
      const finish = (turn: Turn): string => {
        apply(turn, mode, step.finish);
        return resolve(step.result, context(turn));
      };
      return { [name]: { kind: "end", phase, finish, routes: {} } };
    }
  }
}

/** The gates whose status the state shows. */
function trackedGates(name: string, step: AnyStep): string[] {
  if (step.kind !== "gate" || step.advisory || step.unlisted) return [];
  return [gateIdOf(name, step), ...(step.alsoDecides ?? [])].filter((gate) => gate !== FREE_CRITIQUE);
}

/** The first gate that has judged one of these files. */
function gateOver(mode: Loaded, turn: Turn, paths: string[]): string | null {
  const context = contextOf(mode, turn);
  const { steps } = mode.definition;
  const wrote = (name: string): boolean => {
    const step = steps[name];
    const written = (branch: string): string[] =>
      step?.kind === "agent" ? turn.within(branch, () => resolve(step.writes ?? [], context)) : [];
    return (turn.state.fanOuts[name]?.branches ?? [""]).flatMap(written).some((path) => paths.includes(path));
  };
  const hasJudged = (name: string): boolean => name in turn.state.results || name in turn.state.fanOuts;
  const found = Object.entries(steps).find(
    ([name, step]) =>
      step.kind === "gate" && (hasJudged(name) || name === turn.state.step) && [step.judges].flat().some(wrote),
  );
  return found?.[0] ?? null;
}

function startOfResult(scene: Scene): string[] {
  const copy = scene.state.artifacts[scene.state.resultPath ?? ""]?.copy;
  const lines = copy
    ? scene
        .read(copy)
        .split("\n")
        .filter((line) => line.trim())
    : [];
  return lines.length > GIST_LINES ? [...lines.slice(0, GIST_LINES), "…"] : lines;
}
