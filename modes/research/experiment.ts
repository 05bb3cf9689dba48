import { type Inputs, scriptInputs } from "cs-scientist/evidence";
import { type Agent, type Ask, type Change, firstFew, hashOf, keepJson, oneLine, visible } from "cs-scientist/mode";
import { criterionText } from "./metric.ts";
import { type Design, Designed } from "./results.ts";
import { hypothesisText } from "./shown.ts";
import { type Ctx, ROLE, type Script, type State } from "./state.ts";

const MOST_PATHS_SHOWN = 10;

export const design: Agent<State, Designed, "script" | "person" | "impossible"> = {
  title: "Designing an experiment",
  role: ROLE,
  prompt: "prompts/experiment.md",
  data: (ctx) => ({
    hypothesis: hypothesisText(ctx),
    frozen: ctx.state.experiment && ctx.pathOf(ctx.state.experiment),
    seconds: ctx.session.settings.limits.command_seconds,
  }),
  result: Designed,
  check: designProblems,
  after({ experiment: design, not_possible }, ctx) {
    if (!design) return [leaveUntested(not_possible ?? ""), "impossible"];
    const script = design.script ? placeScript(ctx, design.script) : null;
    const id = `E${ctx.state.trials.length + 1}`;
    return [
      script && { publish: { [script.path]: `${design.script?.code}\n` } },
      {
        state: {
          experiment: keepJson("experiment", { id, hypothesis: ctx.json(ctx.state.proposal).id, design, script }),
        },
      },
      script ? "script" : "person",
    ];
  },
};

export const confirm: Ask<State> = {
  id: "EXPERIMENT",
  prompt: "prompts/confirm.md",
  data: experimentShown,
  options: ["run", "myself", "skip", "abort"],
  approves: { option: "run", commands: (ctx) => [scriptOf(ctx).command] },
  after: (choice) => choice === "skip" && leaveUntested(),
};

export function experimentShown(ctx: Ctx): object {
  const { design, script, changed = [] } = ctx.json(ctx.state.experiment);
  return {
    hypothesis: visible(oneLine(ctx.json(ctx.state.proposal).statement)),
    procedure: visible(design.procedure),
    meaning: visible(oneLine(design.metric.meaning)),
    criterion: criterionText(design.metric),
    name: design.metric.name,
    runs: design.metric.runs,
    script,
    inputs: pathsShown(Object.keys(script?.inputs ?? {})),
    changed: pathsShown(changed),
  };
}

export function pathsShown(paths: string[]): string {
  return visible(oneLine(firstFew(paths, MOST_PATHS_SHOWN)));
}

export function leaveUntested(reason = "The user chose not to run the experiment."): Change<State> {
  return { state: { untested: keepJson("untested", reason) } };
}

export function scriptOf(ctx: Ctx): Script {
  const { script } = ctx.json(ctx.state.experiment);
  if (!script) throw new Error("The experiment has no script.");
  return script;
}

export function inputsOf(ctx: Ctx, path: string, script: Design["script"]): Inputs {
  return scriptInputs(ctx, path, `${script?.interpreter}\n${script?.code}\n`);
}

/** The path holds the script's hash, so that approving one script's command approves no other script. */
function placeScript(ctx: Ctx, script: NonNullable<Design["script"]>): Script {
  const path = `${ctx.session.folder}/experiments/${hashOf(`${script.code}\n`).slice(-12)}/${script.file}`;
  return { path, command: `${script.interpreter} ${path}`, inputs: inputsOf(ctx, path, script) };
}

function designProblems({ experiment, not_possible }: Designed, ctx: Ctx): string[] {
  if (!experiment) return not_possible ? [] : ["Give an experiment, or say in not_possible why there can be none."];
  const { script, metric } = experiment;
  const frozen = ctx.state.experiment && ctx.json(ctx.state.experiment).design.metric;
  const problems: string[] = [];
  if (frozen && JSON.stringify(frozen) !== JSON.stringify(metric))
    problems.push(`The metric was frozen before the first run. Give it unchanged: ${JSON.stringify(frozen)}`);
  if (script && !/^\w[\w.-]{0,60}$/.test(script.file))
    problems.push("script.file must be a plain file name with no folder, such as bench.py.");
  if (script && !/^[\w./][\w./= -]*$/.test(script.interpreter))
    problems.push("script.interpreter must be one program and its flags, such as python3. Put the rest in the script.");
  return problems;
}
