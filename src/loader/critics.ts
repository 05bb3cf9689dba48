// The engine's steps for a `gate` and a `critic`.

import { type Gate, gateSteps } from "../engine/gate.ts";
import { judgedFiles } from "../engine/judged-work.ts";
import { type JudgeStep, judge, type Steps } from "../engine/mode.ts";
import { closeObjections, objectionCriteria, recordObjections } from "../engine/objections.ts";
import { shadowSteps } from "../engine/panel.ts";
import type { Scene } from "../engine/turn.ts";
import type { Context } from "../mode/context.ts";
import type { StepOf } from "../mode/steps.ts";
import type { Ref } from "../protocol/action.ts";
import { CRITIC } from "../protocol/roles.ts";
import { criteriaList, readVerdict, type Verdict } from "../protocol/verdict.ts";
import { branchNames } from "./agents.ts";
import { apply, leave, routesOf } from "./apply.ts";
import { callOf, contextOf, type Loaded, resolve } from "./context.ts";
import { gateIdOf } from "./names.ts";

export function gateStepsOf(mode: Loaded, name: string, step: StepOf<"gate">): Steps<unknown> {
  const context = (scene: Scene): Context => contextOf(mode, scene);
  const judged = [step.judges].flat();
  const { each, discretion, fix, show, artifacts } = step;
  const parts = (scene: Scene): Part[] => judged.flatMap((other) => partsOf(mode, scene, other));
  const gate: Gate<unknown> = {
    id: gateIdOf(name, step),
    subject: step.subject,
    quiet: step.quiet,
    phase: step.phase,
    alsoDecides: step.alsoDecides,
    branches: each && ((scene) => branchNames(resolve(each, context(scene)))),
    panelFor: step.standsInFor,
    criteria: (scene) => resolve(step.criteria, context(scene)),
    artifacts: (scene) => artifacts?.(context(scene)) ?? parts(scene).map(({ file }) => file),
    show: show ? (scene) => show(context(scene)) : artifacts ? undefined : (scene) => partsText(parts(scene)),
    discretion: discretion && {
      rule: discretion.rule,
      problems: (scene, reply) => discretion.problems(reply, context(scene)),
    },
    domain: (scene) => resolve(step.domain ?? mode.definition.description, context(scene)),
    heard: (turn, verdict, action) => void apply(turn, mode, step.after?.(verdict, context(turn), callOf(action))),
    author: step.revise ?? judged[0] ?? "",
    fix,
    onward: step.next,
  };
  return step.advisory ? shadowSteps(name, gate) : gateSteps(name, gate);
}

export function criticStep(mode: Loaded, name: string, step: StepOf<"critic">): JudgeStep<unknown> {
  const context = (scene: Scene): Context => contextOf(mode, scene);
  const version = step.version ?? step.show;
  const criteria = (scene: Scene): string[] => [
    ...resolve(step.criteria, context(scene)),
    ...(step.artifacts ? objectionCriteria(scene, name, version(context(scene))) : []),
  ];
  const { title, rule, artifacts } = step;
  return judge<unknown, Verdict>({
    title: title && ((scene) => resolve(title, context(scene))),
    quiet: step.quiet,
    phase: step.phase,
    role: CRITIC,
    artifacts: artifacts && ((scene) => artifacts(context(scene))),
    withoutUserWords: step.withoutUserWords,
    payload: (scene) => ({
      GATE: step.id,
      ...(rule && { RULE: resolve(rule, context(scene)) }),
      CRITERIA: criteriaList(criteria(scene)),
      ARTIFACT: step.show(context(scene)),
    }),
    read: (reply, scene) => readVerdict(reply, step.id, criteria(scene).length),
    accept(turn, reply, action) {
      const { verdict } = reply;
      if (artifacts) {
        turn.emit({ type: "gate_judged", gate: step.id, verdict, action: action.id, artifacts: judgedFiles(action) });
        turn.log("gate_return", `The critic judged ${name} at ${action.id}.`, verdict, action.role);
        if (verdict === "PASS") closeObjections(turn, name);
        else recordObjections(turn, name, action, version(context(turn)), reply);
      }
      return leave(turn, mode, step, step.after(reply, context(turn), callOf(action)));
    },
    routes: routesOf(step),
  });
}

interface Part {
  title: string;
  file: Ref;
  text: string;
}

/** What a step has produced: its result, or one for each branch, and the files that it had to deliver. */
function partsOf(mode: Loaded, scene: Scene, name: string): Part[] {
  const context = contextOf(mode, scene);
  const step = mode.definition.steps[name];
  const fanOut = scene.state.fanOuts[name];
  const result = context.steps[name];
  return (fanOut?.branches ?? [""]).flatMap((branch): Part[] => {
    const file = fanOut ? fanOut.done[branch] : scene.state.results[name];
    if (!file) return [];
    const written = step?.kind === "agent" ? scene.within(branch, () => resolve(step.writes ?? [], context)) : [];
    return [
      { title: `${name} ${branch}`.trim(), file, text: readable(fanOut ? result[branch] : result) },
      ...written.map((path) => ({ title: path, file: scene.accepted(path), text: scene.read(scene.accepted(path)) })),
    ];
  });
}

function partsText(parts: Part[]): string {
  return parts.map(({ title, text }) => `=== ${title} ===\n${text}`).join("\n\n");
}

/** Each value under its path, with a text's lines as lines and not as JSON's escapes. */
function readable(value: unknown, path = ""): string {
  if (typeof value !== "object" || value === null) return `${path}:${/\n/.test(String(value)) ? "\n" : " "}${value}`;
  const entries = Object.entries(value);
  if (entries.length === 0 && path) return `${path}: (none)`;
  const pathOf = (key: string): string => (Array.isArray(value) ? `${path}[${key}]` : path ? `${path}.${key}` : key);
  return entries.map(([key, each]) => readable(each, pathOf(key))).join("\n");
}
