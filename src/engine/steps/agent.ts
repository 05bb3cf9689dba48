// The engine's steps for an `agent` and an `evaluator`.
import type { StepOf } from "../../mode/steps.ts";
import type { Access } from "../../protocol/action.ts";
import { WORKER } from "../../protocol/roles.ts";
import { apply, leave, routesOf } from "../apply.ts";
import { callOf, fill } from "../context.ts";
import { recordJudgment } from "../judged-work.ts";
import type { WorkerStep } from "../mode.ts";
import { mustBeWritable } from "../names.ts";
import { closeObjections, failedBefore, recordFailedVersion, reopenObjections, unchangedNote } from "../objections.ts";
import type { Scene } from "../turn.ts";

type Fields = Omit<StepOf<"agent">, "kind">;

export function agentStep(step: Fields): WorkerStep {
  return {
    ...step,
    kind: "worker",
    role: step.role ?? WORKER,
    task: ({ context }) => fill(context, step.prompt, step.data),
    writes: (scene) => scene.value(step.writes ?? []).map((path) => mustBeWritable(scene, path)),
    access: (scene) => (step.tools || step.commands || step.probe ? accessOf(scene, step) : undefined),
    check({ context }, result, action) {
      const problems = step.check ? step.check(result, context, callOf(action)) : [];
      if (Array.isArray(problems) && problems.every((problem) => typeof problem === "string")) return problems;
      throw new Error("`check` must return a list of sentences, an empty one if all is well, and may not be async.");
    },
    opened: (turn, action) => apply(turn, step.opened?.(turn.context, callOf(action))),
    accept(turn, result, action) {
      const changes = step.after?.(result, turn.context, callOf(action));
      if (!step.each) return leave(turn, step, changes);
      apply(turn, changes);
      return "";
    },
    join(turn, { branches, done, lost }) {
      const ended = { done: branches.filter((branch) => Object.hasOwn(done, branch)), lost: { ...lost } };
      return leave(turn, step, step.join?.(turn.context, ended));
    },
    routes: routesOf(step),
  };
}

export function evaluatorStep(name: string, step: StepOf<"evaluator">): WorkerStep {
  const worker = agentStep(step);
  const gate = step.id;
  return {
    ...worker,
    artifacts: ({ context }) => step.artifacts(context),
    skip(turn) {
      const failures = failedBefore(turn, name, step.show(turn.context));
      const result = failures.at(-1)?.result;
      if (!result) return null;
      reopenObjections(turn, name, failures);
      turn.emit({ type: "gate_changed", gate, status: "fail" });
      turn.log("gate_return", `This version of ${gate} has failed before, so no evaluator was called.`, "unchanged");
      const note = { note: unchangedNote(turn, gate, failures) };
      return leave(turn, step, step.unchanged({ result, note }, turn.context));
    },
    accept(turn, result, action) {
      const objections = step.objections(result, turn.context);
      const verdict = objections.length === 0 ? "PASS" : "FAIL";
      recordJudgment(turn, gate, verdict, action);
      if (verdict === "PASS") closeObjections(turn, name);
      else recordFailedVersion(turn, name, action, { shown: step.show(turn.context), objections });
      return worker.accept(turn, result, action);
    },
  };
}

export function mayEdit({ tools }: Pick<Fields, "tools">): boolean {
  return [tools].flat().includes("edit");
}

function accessOf(scene: Scene, step: Fields): Access {
  const probe = step.probe?.(scene.context);
  return {
    ...(probe && { probe }),
    ...(mayEdit(step) && { project: true }),
    ...(step.commands && { commands: scene.value(step.commands) }),
    ...([step.tools].flat().includes("web") && { web: true, snapshot: scene.mode.graph.takesSources }),
  };
}
