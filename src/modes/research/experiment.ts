import { isDeepStrictEqual } from "node:util";
import { ABORT, type Steps, worker } from "../../engine/mode.ts";
import { hashOf } from "../../protocol/hash.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { firstFew, oneLine, visible } from "../../protocol/text.ts";
import { hypothesisText } from "./documents.ts";
import { inputsOf } from "./inputs.ts";
import {
  type Experiment,
  keepJson,
  type Memory,
  type ResearchScene,
  type ResearchTurn,
  ROLE,
  stored,
} from "./memory.ts";
import { criterionText } from "./metric.ts";
import { type Design, Designed } from "./results.ts";

const MOST_PATHS_SHOWN = 10;

export const experimentSteps: Steps<Memory> = {
  experiment: worker<Memory, Designed>({
    title: "Designing an experiment",
    phase: "EXPERIMENT",
    role: ROLE,
    template: "research/experiment",
    data: (scene) => ({
      hypothesis: hypothesisText(scene),
      frozen: scene.memory.experiment && scene.pathOf(scene.memory.experiment),
      seconds: scene.state.settings.limits.command_seconds,
    }),
    result: Designed,
    check: designProblems,
    accept(turn, { experiment, not_possible }, action) {
      if (!experiment) {
        keepJson(turn, "untested", not_possible ?? "");
        return "impossible";
      }
      keepJson(turn, "experiment", {
        id: `E${turn.memory.trials.length + 1}`,
        hypothesis: stored(turn, "proposal").id,
        design: experiment,
        script: publishScript(turn, experiment, action.id),
      });
      return experiment.script ? "script" : "person";
    },
    routes: { script: "experiment.confirm", person: "experiment.paste", impossible: "synthesize" },
  }),
  "experiment.confirm": {
    kind: "ask",
    gateId: "EXPERIMENT",
    template: "research/confirm",
    data: experimentShown,
    options: ["run", "myself", "skip", "abort"],
    accept(turn, choice) {
      const { script } = stored(turn, "experiment");
      if (choice === "run" && script) turn.approve([script.command]);
      if (choice === "skip") skipExperiment(turn);
      return choice;
    },
    routes: { run: "experiment.run", myself: "experiment.paste", skip: "synthesize", abort: ABORT },
  },
};

export function experimentShown(scene: ResearchScene): object {
  const { design, script, changed = [] } = stored(scene, "experiment");
  return {
    hypothesis: visible(oneLine(stored(scene, "proposal").statement)),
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

export function skipExperiment(turn: ResearchTurn): void {
  keepJson(turn, "untested", "The user chose not to run the experiment.");
}

/** The path holds the script's hash, so that approving one script's command approves no other script. */
function publishScript(turn: ResearchTurn, { script }: Design, action: string): Experiment["script"] {
  if (!script) return null;
  const code = `${script.code}\n`;
  const digest = hashOf(Buffer.from(code)).slice(-12);
  const path = sessionPath(turn.state.id, `experiments/${digest}/${script.file}`);
  turn.publish(path, code, action);
  return {
    path,
    command: `${script.interpreter} ${path}`,
    inputs: inputsOf(turn, path, `${script.interpreter}\n${code}`),
  };
}

function designProblems(scene: ResearchScene, { experiment, not_possible }: Designed): string[] {
  if (!experiment) return not_possible ? [] : ["Give an experiment, or say in not_possible why there can be none."];
  const { script, metric } = experiment;
  const frozen = scene.memory.experiment && stored(scene, "experiment").design.metric;
  const problems: string[] = [];
  if (frozen && !isDeepStrictEqual(frozen, metric))
    problems.push(`The metric was frozen before the first run. Give it unchanged: ${JSON.stringify(frozen)}`);
  if (script && !/^\w[\w.-]{0,60}$/.test(script.file))
    problems.push("script.file must be a plain file name with no folder, such as bench.py.");
  if (script && !/^[\w./][\w./= -]*$/.test(script.interpreter))
    problems.push("script.interpreter must be one program and its flags, such as python3. Put the rest in the script.");
  return problems;
}
