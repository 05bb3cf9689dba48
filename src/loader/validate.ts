// All that can be found wrong with a mode before it runs.

import * as z from "zod";
import { routesOf } from "../engine/apply.ts";
import { ABORT } from "../engine/mode.ts";
import { projectFileFault, sessionFileFault } from "../engine/names.ts";
import { mayEdit } from "../engine/steps/agent.ts";
import { API, type Definition } from "../mode/define.ts";
import type { AnyStep, StepOf } from "../mode/steps.ts";
import { type Capability, isToolless, ROLES, WORKER } from "../protocol/roles.ts";
import { stepsOf } from "./compile.ts";
import { ENTRY } from "./folder.ts";
import type { Flaw } from "./guard.ts";
import { suggest } from "./nearest.ts";
import { BUILT_IN_KEYS, modeShapeFaults, stepShapeFaults } from "./shapes.ts";
import { missingTemplate, templateFaults } from "./templates.ts";

/** Each stage runs only if those before it found nothing, since it would repeat their faults in other words. */
export function faultsOf(exported: unknown, files: Map<string, string>, { builtIn = false } = {}): Flaw[] {
  const definition = exported as Definition;
  const ofMode = (texts: string[]): Flaw[] => texts.map((text) => ({ file: ENTRY, text }));
  const ofSteps = (check: (step: AnyStep, name: string) => string[]): Flaw[] =>
    Object.entries(definition.steps ?? {}).flatMap(([name, step]) =>
      check(step, name).map((text) => ({ file: ENTRY, step: name, text })),
    );
  const stages = [
    () => ofMode(apiFaults(exported)),
    () => [...ofMode(modeShapeFaults(definition)), ...ofSteps(stepShapeFaults)],
    () => [
      ...ofMode(modeFaults(definition, builtIn)),
      ...(builtIn ? [] : panelFaults(files)),
      ...ofSteps((step, name) => [
        ...nameFaults(definition, name),
        ...referenceFaults(definition, step),
        ...kindFaults(definition, step),
      ]),
    ],
    () => [...ofSteps((step, name) => pathFaults(definition, name, step)), ...fileFaults(definition, files)],
  ];
  return stages.reduce<Flaw[]>((found, stage) => (found.length > 0 ? found : stage()), []);
}

function apiFaults(exported: unknown): string[] {
  if (typeof exported !== "object" || !exported) return ["It exports no mode. Write: export default defineMode({ … })"];
  const { api } = exported as { api?: unknown };
  if (api === API) return [];
  const remedy = typeof api === "number" && api > API ? "Upgrade cs-scientist." : `Write: api: ${API}`;
  return [`\`api\` is ${JSON.stringify(api) ?? "missing"}, and this release knows only ${API}. ${remedy}`];
}

function modeFaults(definition: Definition, builtIn: boolean): string[] {
  const { phases, state = {}, steps, replan = "" } = definition;
  const [first] = Object.entries(steps);
  return [
    ...BUILT_IN_KEYS.filter((key) => !builtIn && definition[key] !== undefined).map(
      (key) => `\`${key}\` is only for the modes that come with cs-scientist. Take it out.`,
    ),
    ...["request", "inheritance"]
      .filter((key) => !builtIn && key in state)
      .map((key) => `The state's key "${key}" is the runtime's own. Use another.`),
    ...when(
      replan && !Object.hasOwn(steps, replan),
      `\`replan\` names "${replan}", which is no step. ${suggest(replan, Object.keys(steps))}`,
    ),
    ...when(phases && !first?.[1].phase, `With \`phases\`, the first step, ${first?.[0]}, needs a \`phase\`.`),
  ];
}

function panelFaults(files: Map<string, string>): Flaw[] {
  const isImported = [...files.values()].some((text) => /\.\/panel(?:\.[jt]s)?["']/.test(text));
  const text = "The viewer runs none of your code, so only a built-in mode can have a panel. Delete the file.";
  return files.has("panel.ts") && !isImported ? [{ file: "panel.ts", text }] : [];
}

function nameFaults(definition: Definition, name: string): string[] {
  if (name === ABORT || name in Object.prototype) return [`The name "${name}" is reserved. Rename the step.`];
  if (!/^\p{L}[\p{L}\p{N}_.-]*$/u.test(name))
    return ['A step\'s name is a letter and then letters, digits, "_", "-" and ".". Rename the step.'];
  return Object.entries(definition.steps)
    .filter(([other, step]) => name.startsWith(`${other}.`) && name in stepsOf(other, step))
    .map(([other]) => `The runtime adds a step of this name to ${other}. Rename the step.`);
}

function referenceFaults({ steps, phases }: Definition, step: AnyStep): string[] {
  const names = Object.keys(steps);
  const unknown = (key: string, name: string | undefined, known: string[], what = "step"): string[] =>
    name === undefined || known.includes(name)
      ? []
      : [`\`${key}\` names "${name}", which is no ${what}. ${suggest(name, known)}`];
  const faults = [
    ...nextOf(step).flatMap((target) => unknown("next", target, [...names, ABORT])),
    ...(phases ? unknown("phase", step.phase, Object.keys(phases), "key of `phases`") : []),
  ];
  if (step.kind !== "gate") return faults;
  const gates = names.filter((name) => steps[name]?.kind === "gate");
  return [
    ...faults,
    ...[step.judges].flat().flatMap((name) => unknown("judges", name, names)),
    ...unknown("revise", step.revise, names),
    ...unknown("fix.step", step.fix?.step, names),
    ...unknown("standsInFor", step.standsInFor, gates, "gate"),
  ];
}

function kindFaults(definition: Definition, step: AnyStep): string[] {
  switch (step.kind) {
    case "agent":
      return [
        ...workerFaults(step),
        ...when(!step.each && (step.join || step.required), "`join` and `required` need `each`."),
        ...(step.each ? choiceFaults(step, step.join, "join") : choiceFaults(step, step.after)),
      ];
    case "evaluator":
      return [...workerFaults(step), ...choiceFaults(step, step.after)];
    case "observe":
      return choiceFaults(step, step.after);
    case "run":
      return choiceFaults(step, step.after, "after", ["passed", "failed"]);
    case "ask":
      return askFaults(step);
    case "gate":
      return step.artifacts ? [] : gateFaults(definition, step);
    case "document": {
      const fault = sessionFileFault(step.path);
      return when(fault, `The path "${step.path}" starts in the session's folder, and ${fault}.`);
    }
    default:
      return [];
  }
}

/** Without the `chooser`, the step leaves by one of its `own` routes. */
function choiceFaults({ next }: { next: unknown }, chooser: unknown, key = "after", own?: string[]): string[] {
  if (typeof next === "string" || chooser) return [];
  const routes = Object.keys(next as object);
  if (!own)
    return [
      `Nothing chooses among the routes of \`next\`. Add \`${key}\`, which returns one of: ${routes.join(", ")}.`,
    ];
  const fits = own.length === routes.length && own.every((route) => routes.includes(route));
  return when(!fits, `The routes of \`next\` must be ${own.join(", ")}, and are ${routes.join(", ")}.`);
}

function askFaults(step: StepOf<"ask">): string[] {
  const { options, followUp, approves } = step;
  const listed = typeof options === "function" ? null : (options ?? []);
  const stray = Object.entries({ followUp, approves }).flatMap(([key, value]) =>
    when(
      value && listed && !listed.includes(value.option),
      `\`${key}\` names "${value?.option}", which is not among the \`options\`.`,
    ),
  );
  if (stray.length > 0) return stray;
  return [
    ...(listed ? choiceFaults(step, step.after, "after", options && listed) : []),
    ...when(
      followUp && !(followUp.option in routesOf(step)),
      `\`followUp\` needs a route "${followUp?.option}" in \`next\`.`,
    ),
  ];
}

function workerFaults(step: StepOf<"agent" | "evaluator">): string[] {
  return [
    ...roleFaults(step),
    ...when("check" in step && !step.check, "`check` is undefined. Mend its name, or take it out."),
    ...(Array.isArray(step.writes) ? step.writes : []).flatMap((path) =>
      when(projectFileFault(path), `\`writes\` names "${path}", which ${projectFileFault(path)}.`),
    ),
    ...schemaFaults(step.result),
  ];
}

function schemaFaults(result: z.ZodType): string[] {
  const faults: string[] = [];
  z.toJSONSchema(result, {
    io: "input",
    unrepresentable: "any",
    override({ zodSchema: { _zod } }) {
      const { type, coerce } = _zod.def as { type: string; coerce?: boolean };
      if (["date", "bigint", "map", "set"].includes(type) && !coerce)
        faults.push(
          `\`result\` has a z.${type}(), which an agent cannot write in JSON. Use a string, a list or an object.`,
        );
    },
  });
  return faults;
}

function roleFaults({ role = WORKER, tools, commands }: StepOf<"agent" | "evaluator">): string[] {
  const roles = Object.keys(ROLES).filter((each) => !isToolless(each));
  if (!roles.includes(role)) return [`There is no role "${role}" for an agent with tools. ${suggest(role, roles)}`];
  const wanted = [...[tools ?? []].flat(), ...(commands ? ["shell"] : [])] as Capability[];
  return wanted
    .filter((tool) => !ROLES[role]?.includes(tool))
    .map((tool) => `The role ${role} has no tool for ${tool === "shell" ? "commands" : tool}. Leave \`role\` out.`);
}

/** For a gate that is bound to the results of the steps that it judges. */
function gateFaults({ steps }: Definition, gate: StepOf<"gate">): string[] {
  const judged = [gate.judges].flat().flatMap((name) => (steps[name] ? [{ name, step: steps[name] }] : []));
  const seesWork = gate.show || judged.some(({ step }) => step.kind === "observe" || step.kind === "run");
  return judged.flatMap(({ name, step }) => [
    ...when(
      name === judged[0]?.name && !gate.revise && ["run", "observe"].includes(step.kind),
      `A failure would go back to ${name}, which is no agent. Put the agent first in \`judges\`, or name it in \`revise\`.`,
    ),
    ...when(["choose", "document", "end"].includes(step.kind), `It judges ${name}, which has no result.`),
    ...when(
      step.kind === "agent" && mayEdit(step) && !step.writes && !seesWork,
      `${name} edits the project, and the critic would see only its own report. To show the work, list the files ` +
        `in \`writes\` of ${name}, or add to \`judges\` a \`run\` step that prints it, such as "git diff".`,
    ),
  ]);
}

function pathFaults(definition: Definition, name: string, step: AnyStep): string[] {
  const { steps } = definition;
  const [start = ""] = Object.keys(steps);
  // These callbacks return a step's name, which can be known only from their text.
  const { redo, rejudge, reopen } = definition;
  const entries = Object.keys(steps).filter((each) => [redo, rejudge, reopen].join().split(/["'`]/).includes(each));
  if (![start, ...entries].some((entry) => reachable(definition, entry).has(name)))
    return [`No route leads here from the first step, ${start}. Name it in a \`next\`, or delete it.`];
  const onward = [...reachable(definition, name)];
  const ends = onward.some((each) => (each === ABORT ? name !== start : nextOf(steps[each]).length === 0));
  if (!ends) return ["No path leads from here to an end. Add a route that leads to a `document` step."];
  if (step.kind !== "gate" || step.artifacts) return [];
  const judged = [step.judges].flat();
  const earlier = earlierThan(definition, name);
  // A step that only revises has no result in the first round.
  const missing = judged.filter(
    (each) => !reachable(definition, each).has(name) || !judged.some((one) => earlier.has(one)),
  );
  const { revise = judged[0] ?? "", show } = step;
  const revising = reachable(definition, revise, name);
  const changesWork = [...revising].some((each) => judged.includes(each) || "writes" in (steps[each] ?? {}));
  return [
    ...missing.map((each) => `It judges ${each}, which cannot have run before it. Make a route from there to here.`),
    ...when(
      !show && !changesWork && reachable(definition, revise).has(name),
      `A failure goes to ${revise}, whose work the critic would not see. Add ${revise} to \`judges\`.`,
    ),
  ];
}

function fileFaults(definition: Definition, files: Map<string, string>): Flaw[] {
  return Object.entries(definition.steps).flatMap(([name, step]): Flaw[] => {
    if (!("prompt" in step || "template" in step)) return [];
    const file = "prompt" in step ? step.prompt : step.template;
    const text = files.get(file);
    if (text === undefined) return [{ file: ENTRY, step: name, text: missingTemplate(file, files) }];
    const variables = { definition, hasData: Boolean(step.data), earlier: earlierThan(definition, name) };
    return templateFaults(text, variables).map((fault) => ({ file, step: name, ...fault }));
  });
}

/** The steps that may have run when this one is first entered. */
function earlierThan(definition: Definition, name: string): Set<string> {
  return reachable(definition, Object.keys(definition.steps)[0] ?? "", name);
}

/** The steps that routes lead to from `start`, which is one of them, without entering `avoided`. */
function reachable({ steps, replan }: Definition, start: string, avoided?: string): Set<string> {
  const found = new Set(start === avoided ? [] : [start]);
  for (const name of found) {
    const step = steps[name];
    const back = step?.kind === "gate" ? [step.revise ?? [step.judges].flat()[0], step.fix?.step] : [];
    const mayBeStuck = step?.kind === "gate" || step?.kind === "agent";
    for (const target of [...nextOf(step), ...back, mayBeStuck && replan])
      if (target && target !== avoided) found.add(target);
  }
  return found;
}

function nextOf(step: AnyStep | undefined): string[] {
  return step && "next" in step ? Object.values(routesOf(step)) : [];
}

function when(condition: unknown, fault: string): string[] {
  return condition ? [fault] : [];
}
