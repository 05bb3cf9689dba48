// The engine's steps for an `agent` and an `evaluator`.
import { judgedFiles } from "../engine/judged-work.ts";
import { setCaveat } from "../engine/lifecycle.ts";
import type { WorkerStep } from "../engine/mode.ts";
import {
  closeObjections,
  failedBefore,
  recordFailedVersion,
  reopenObjections,
  unchangedNote,
} from "../engine/objections.ts";
import type { Scene, Turn } from "../engine/turn.ts";
import type { Given, StepOf } from "../mode/steps.ts";
import type { Access } from "../protocol/action.ts";
import { WORKER } from "../protocol/roles.ts";
import { apply, leave, routesOf } from "./apply.ts";
import { callOf, contextOf, fill, type Loaded, resolve } from "./context.ts";
import { gateIdOf, mustBeWritable } from "./names.ts";

type Fields = Omit<StepOf<"agent">, "kind">;

export function agentStep(mode: Loaded, name: string, step: Fields): WorkerStep<unknown> {
  const context = (scene: Scene) => contextOf(mode, scene);
  const lazy = <Value>(given: Given<Value, unknown> | undefined) =>
    given === undefined ? undefined : (scene: Scene): Value => resolve(given, context(scene));
  const { each, tools, commands } = step;
  return {
    kind: "worker",
    title: lazy(step.title),
    quiet: step.quiet,
    phase: step.phase,
    role: step.role ?? WORKER,
    task: (scene) => fill(context(scene), step.prompt, step.data),
    result: step.result,
    reads: lazy(step.reads),
    writes: (scene) => resolve(step.writes ?? [], context(scene)).map((path) => mustBeWritable(scene, path)),
    mayChangeNothing: lazy(step.mayChangeNothing),
    access: tools || commands ? (scene) => accessOf(mode, step, scene) : undefined,
    thread: lazy(step.thread),
    sameInstance: step.sameInstance,
    check(scene, result, action) {
      const problems = step.check ? step.check(result, context(scene), callOf(action)) : [];
      if (Array.isArray(problems) && problems.every((problem) => typeof problem === "string")) return problems;
      throw new Error("`check` must return a list of sentences, an empty one if all is well, and may not be async.");
    },
    opened: (turn, action) => void apply(turn, mode, step.opened?.(context(turn), callOf(action))),
    accept(turn, result, action) {
      outdateChecks(turn, mode, name, step);
      const changes = step.after?.(result, context(turn), callOf(action));
      return each ? (apply(turn, mode, changes) ?? "") : leave(turn, mode, step, changes);
    },
    fanOut: each && {
      branches: (scene) => branchNames(resolve(each, context(scene))),
      required: step.required,
      join(turn, { branches, done, lost }) {
        const ended = { done: branches.filter((branch) => Object.hasOwn(done, branch)), lost: { ...lost } };
        return leave(turn, mode, step, step.join?.(context(turn), ended));
      },
    },
    routes: routesOf(step),
  };
}

export function evaluatorStep(mode: Loaded, name: string, step: StepOf<"evaluator">): WorkerStep<unknown> {
  const worker = agentStep(mode, name, step);
  const gate = step.id;
  return {
    ...worker,
    artifacts: (scene) => step.artifacts(contextOf(mode, scene)),
    skip(turn) {
      const context = contextOf(mode, turn);
      const failures = failedBefore(turn, name, step.show(context));
      const result = failures.at(-1)?.result;
      if (!result) return null;
      reopenObjections(turn, name, failures);
      turn.emit({ type: "gate_changed", gate, status: "fail" });
      turn.log("gate_return", `This version of ${gate} has failed before, so no evaluator was called.`, "unchanged");
      return leave(
        turn,
        mode,
        step,
        step.unchanged({ result, note: { note: unchangedNote(turn, gate, failures) } }, context),
      );
    },
    accept(turn, result, action) {
      const context = contextOf(mode, turn);
      const objections = step.objections(result, context);
      const verdict = objections.length === 0 ? "PASS" : "FAIL";
      turn.emit({ type: "gate_judged", gate, verdict, action: action.id, artifacts: judgedFiles(action) });
      if (verdict === "PASS") closeObjections(turn, name);
      else recordFailedVersion(turn, name, action, { shown: step.show(context), objections });
      return worker.accept(turn, result, action);
    },
  };
}

export function branchNames(names: string[]): string[] {
  if (Array.isArray(names) && names.every((name) => typeof name === "string" && name !== "")) return names;
  throw new Error("`each` must give a list of names, none of them empty.");
}

export function mayEdit({ tools }: Pick<Fields, "tools">): boolean {
  return [tools].flat().includes("edit");
}

function accessOf(mode: Loaded, step: Fields, scene: Scene): Access {
  return {
    ...(mayEdit(step) && { project: true }),
    ...(step.commands && { commands: resolve(step.commands, contextOf(mode, scene)) }),
    ...([step.tools].flat().includes("web") && { web: true, snapshot: mode.definition.takesSources ?? false }),
  };
}

/** A pass says nothing of later work. The outcome admits that, until the gate or the command has passed again. */
function outdateChecks(turn: Turn, { definition }: Loaded, name: string, step: Fields): void {
  for (const [key, other] of Object.entries(definition.steps)) {
    if (turn.state.caveats[key]) continue;
    if (other.kind === "run" && !other.mayFail && mayEdit(step) && turn.state.results[key])
      setCaveat(turn, key, `the project was edited after ${key} ran`);
    if (other.kind !== "gate" || other.artifacts || ![other.judges].flat().includes(name)) continue;
    const gate = gateIdOf(key, other);
    if (turn.state.gates[gate] !== "pass") continue;
    turn.emit({ type: "gate_changed", gate, status: "pending" });
    setCaveat(turn, key, `${name} changed after ${gate} passed`);
  }
}
