import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { kept } from "../../engine/memory.ts";
import { observe, type Steps, type Workbench, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { excerpt } from "../../evidence/command.ts";
import type { Ref } from "../../protocol/action.ts";
import { refused } from "../../protocol/fault.ts";
import { hashOf } from "../../protocol/hash.ts";
import { decodeText, fenced } from "../../protocol/text.ts";
import { hypothesisText } from "./documents.ts";
import { experimentShown, skipExperiment } from "./experiment.ts";
import { changedInputs, type Inputs, inputsOf } from "./inputs.ts";
import { recordKnowledge } from "./knowledge.ts";
import {
  keepJson,
  type Memory,
  type ResearchScene,
  type ResearchTurn,
  ROLE,
  type Script,
  stored,
  type Trial,
} from "./memory.ts";
import { judgeMetric, type Measurement, readMetric, readMetrics } from "./metric.ts";
import { recordOf } from "./record.ts";
import { heldTexts } from "./report/citable.ts";
import { attributionProblems, figureProblems } from "./report/index.ts";
import { Analyzed } from "./results.ts";

const MOST_REPAIRS = 2;

interface Run {
  measurement: Measurement;
  /** As the activity log words it. */
  result: string;
  output: Ref;
}

export const trialSteps: Steps<Memory> = {
  "experiment.run": observe<Memory, Run[]>({
    title: "Running the experiment",
    phase: "EXPERIMENT",
    commands: (scene) => [scriptOf(scene).command],
    observe: runExperiment,
    accept(turn, runs) {
      for (const { result } of runs) turn.log("verifier_run", "Ran the experiment.", result);
      const [first] = runs;
      if (!first) {
        const [script, inputs] = [scriptOf(turn), inputsNow(turn)];
        const changed = changedInputs(script.inputs ?? {}, inputs);
        keepJson(turn, "experiment", { ...stored(turn, "experiment"), script: { ...script, inputs }, changed });
        return "changed";
      }
      // Once a run has given a value the result stands, so only a script whose first run gave none may be mended.
      if (!printedValue(turn, first) && turn.memory.repairs < MOST_REPAIRS) {
        const output = fenced(excerpt(turn.read(first.output)));
        turn.note("What the runtime saw", turn.world.render("research/run-failed", { ...first.measurement, output }));
        turn.remember("repairs", turn.memory.repairs + 1);
        return "broken";
      }
      recordTrial(
        turn,
        "runtime",
        runs.map(({ measurement }) => measurement),
        runs.map(({ output }) => output),
      );
      return "measured";
    },
    routes: { measured: "measured", broken: "experiment", changed: "experiment.confirm" },
  }),
  "experiment.paste": {
    kind: "ask",
    gateId: "EXPERIMENT_OUTPUT",
    template: "research/paste",
    data: experimentShown,
    accept(turn, answer) {
      if (answer.trim().toLowerCase() === "skip") {
        skipExperiment(turn);
        return "skipped";
      }
      const { name } = stored(turn, "experiment").design.metric;
      // Some ways of answering join the lines.
      const measurements = readMetrics(name, answer.replace(/ +(?=METRIC )/g, "\n"));
      if (measurements.every(({ value }) => value === null))
        throw refused(`The answer has no line "METRIC ${name}=NUMBER". Give one for each run, or answer: skip`);
      recordTrial(turn, "person", measurements, [turn.keep("output.txt", answer)]);
      return "measured";
    },
    routes: { measured: "measured", skipped: "synthesize" },
  },

  measured: {
    kind: "decide",
    phase: "ANALYZE",
    decide: (turn) => (isQuick(turn) ? "synthesize" : "analyze"),
    routes: { analyze: "analyze", synthesize: "synthesize" },
  },
  analyze: worker<Memory, Analyzed>({
    title: "Reading the experiment's result",
    phase: "ANALYZE",
    role: ROLE,
    template: "research/analyze",
    data: (scene) => ({
      hypothesis: hypothesisText(scene),
      outcome: stored(scene, "trial").outcome,
      design: scene.pathOf(kept(scene, "experiment")),
      outputs: outputPaths(scene),
    }),
    reads: outputPaths,
    result: Analyzed,
    check(scene, { observations, limits }) {
      const record = recordOf(scene);
      return [...observations, ...limits].flatMap((text) => [
        ...figureProblems(text, heldTexts(record), record.request, "the runs"),
        ...attributionProblems(record, text),
      ]);
    },
    accept(turn, { status, observations, limits }) {
      keepJson(turn, "analysis", { status, observations, limits });
      return "written";
    },
    routes: { written: "synthesize" },
  }),
};

export function outputPaths(scene: ResearchScene): string[] {
  return scene.memory.trial ? stored(scene, "trial").outputs.map((ref) => scene.pathOf(ref)) : [];
}

/** As a critic sees it. */
export function firstOutput(scene: ResearchScene): string | undefined {
  const [output] = scene.memory.trial ? stored(scene, "trial").outputs : [];
  return output && fenced(excerpt(scene.read(output)));
}

/** Even a run that then failed, or printed a second value, has shown which way the result goes. */
function printedValue(scene: ResearchScene, { output }: Run): boolean {
  const { name } = stored(scene, "experiment").design.metric;
  return readMetrics(name, scene.read(output)).some(({ value }) => value !== null);
}

function scriptOf(scene: ResearchScene): Script {
  const { script } = stored(scene, "experiment");
  if (!script) throw new Error("The experiment has no script.");
  return script;
}

function inputsNow(scene: ResearchScene): Inputs {
  const { path } = scriptOf(scene);
  const { script } = stored(scene, "experiment").design;
  return inputsOf(scene, path, `${script?.interpreter}\n${script?.code}\n`);
}

/**
 * Stops at the first run with no value, since the result can then only be inconclusive. Runs nothing if the person
 * approved the script with other inputs.
 */
async function runExperiment(scene: ResearchScene, bench: Workbench): Promise<Run[]> {
  const { path, command, inputs } = scriptOf(scene);
  if (inputs && changedInputs(inputs, inputsNow(scene)).length > 0) return [];
  const { metric } = stored(scene, "experiment").design;
  const approved = scene.accepted(path);
  const runs: Run[] = [];
  while (runs.length < metric.runs && runs.at(-1)?.measurement.value !== null) {
    const script = await readFile(join(bench.root, path)).catch(() => null);
    if (!script || hashOf(script) !== approved.hash)
      throw refused(`${path} changed after it was approved. Restore it from ${scene.pathOf(approved)}.`);
    bench.progress(`run ${runs.length + 1} of ${metric.runs}`);
    const { exitCode, timedOut, outputFile } = await bench.run(command);
    const text = decodeText(await readFile(outputFile));
    const failure = timedOut ? "timed out" : (exitCode ?? "signal");
    runs.push({
      measurement: failure === 0 ? readMetric(metric.name, text) : { value: null, problem: `it failed (${failure})` },
      result: failure === 0 ? "COMMAND_SUCCEEDED" : `COMMAND_FAILED: ${failure}`,
      output: bench.keep(`run-${runs.length + 1}.txt`, text),
    });
  }
  return runs;
}

function recordTrial(turn: ResearchTurn, by: Trial["by"], measurements: Measurement[], outputs: Ref[]): void {
  const experiment = stored(turn, "experiment");
  const outcome = judgeMetric(experiment.design.metric, measurements);
  const approved = experiment.script?.inputs;
  // A file that the runs made is their output.
  const changed = approved
    ? changedInputs(approved, inputsNow(turn)).filter((path) => Object.hasOwn(approved, path))
    : [];
  keepJson(turn, "trial", { ...experiment, by, outputs, outcome, changed });
  turn.append("trials", kept(turn, "trial"));
  recordKnowledge(turn);
  turn.announce(`The experiment's verdict on the hypothesis: ${outcome.verdict}.`);
}
