// What is recorded of a run: its line in the log, a failed try, a green.
import {
  type Checked,
  errorSignature,
  type GreenRuns,
  type Look,
  namedTests,
  resultLine,
  type TestRun,
} from "cs-scientist/evidence";
import { type Changes, fenced, hashOf, keep, keepJson, kept, oneLine, plural, visible } from "cs-scientist/mode";
import { ledgerOf } from "./project.ts";
import { type DevContext, type State, scopeOf } from "./state.ts";

/** The worker gets another try, or the person is asked. */
export type Failed = "again" | "stuck";

const MOST_TRIES_AT_ONE_ERROR = 3;
const MOST_TRIES = 10;
const MOST_LINES_ASKED = 25;

export const WEAK: Changes<State> = { caveats: { weak: "weaker evidence: exit codes only" } };

export function runLine(context: DevContext, run: TestRun): string {
  if (run.format || run.command === scopeOf(context).verifier.test) return resultLine(run);
  if (run.timedOut) return "COMMAND_FAILED: timed out";
  return run.exitCode === 0 ? "COMMAND_SUCCEEDED" : `COMMAND_FAILED: ${run.exitCode ?? "signal"}`;
}

/** The same for a person: "npm test: 3 passed". */
export function runInWords(context: DevContext, run: TestRun): string {
  const result = runLine(context, run)
    .replace("COMMAND_SUCCEEDED", "succeeded")
    .replace(/^COMMAND_FAILED: (\d+)/, "failed with exit code $1")
    .replace(/^[A-Z_]+: /, "");
  return `${visible(run.command)}: ${result}`;
}

export function logRuns(context: DevContext, purpose: string, { runs }: Checked): Changes<State> {
  const summary = `Ran a command for ${purpose}.`;
  return runs.map((run) => ({ log: { type: "verifier_run", summary, result: runLine(context, run) } }));
}

/** Keeps what went wrong, with the output of the failures, for the next worker and the person. */
export function keepFailure(context: DevContext, { runs, problems }: Checked): Changes<State> {
  const outputs = lastOfEach(runs).map((run) => ({
    command: run.command,
    result: runLine(context, run),
    output: fenced(run.digest ?? run.output),
  }));
  return { state: { failure: keep("failure.md", context.render("documents/failure.md", { problems, outputs })) } };
}

/** Hands the last failure to the next worker. */
export function noteFailure(title: string): Changes<State> {
  return ({ state }) => ({ note: { title, text: kept(state.failure) } });
}

/** The start of the last failure, fit for a terminal, and where the whole of it is. */
export function failureData({ state, read, pathOf }: DevContext): { lines: string[]; path: string } {
  const lines = read(state.failure)
    .split("\n")
    .map((line) => oneLine(line, 300));
  return { lines: lines.filter((line) => !/^`*$/.test(line)).slice(0, MOST_LINES_ASKED), path: pathOf(state.failure) };
}

/** Counts a failed try. Tries of one `kind` count as one error. */
export function failedTry(context: DevContext, facts: Checked, kind?: string): Changes<State, Failed> {
  const error = facts.runs.length > 0 ? facts.runs.map(errorSignature) : facts.problems;
  // A problem may name a copy in its own action's folder, which would make each try look new.
  const signature = hashOf(kind ?? error.join("\n").replace(/(?:actions|kept)[/\\]a\d+/g, ""));
  const tries = [...context.state.tries, signature];
  const same = tries.filter((each) => each === signature).length;
  return [
    keepFailure(context, facts),
    noteFailure("What the runtime saw"),
    { append: { tries: signature } },
    same >= MOST_TRIES_AT_ONE_ERROR || tries.length >= MOST_TRIES ? "stuck" : "again",
  ];
}

/** A try at green that failed. If the same files pass later, what failed here was flaky. */
export function failedGreen(context: DevContext, facts: GreenRuns & Look): Changes<State, Failed> {
  const { runs, preexisting } = facts;
  const failures = lastOfEach(runs).flatMap((run) => {
    const tests = namedTests(run);
    const failed = tests.flatMap(({ id, status }) => (status === "failed" && !preexisting.includes(id) ? id : []));
    const isExplained = failed.length > 0 || run.exitCode === 0 || (preexisting.length > 0 && tests.length > 0);
    return isExplained ? failed : run.command;
  });
  const failedOn = keepJson("failedOn", { files: filesHash(context, facts), failures });
  return [failures.length > 0 && { state: { failedOn } }, failedTry(context, facts)];
}

export function recordGreen(context: DevContext, facts: GreenRuns & Look): Changes<State> {
  const earlier = context.state.failedOn && context.json(context.state.failedOn);
  const flakes = [...facts.flakes, ...(earlier && earlier.files === filesHash(context, facts) ? earlier.failures : [])];
  return [
    { state: { tries: [], failedOn: null }, closeObjections: ["amend.review"] },
    facts.weak && WEAK,
    flakes.length > 0 && {
      append: { flakes: keepJson("flakes", { flakes }) },
      say: `Flaky: ${plural(flakes.length, "test")} failed, then passed on the same files.`,
    },
  ];
}

function lastOfEach(runs: TestRun[]): TestRun[] {
  return [...new Map(runs.map((run) => [run.command, run])).values()];
}

function filesHash(context: DevContext, { tree }: Look): string {
  const { outputs, loaded, modes, removedTests } = ledgerOf(context);
  return hashOf(
    JSON.stringify([Object.entries(tree).filter(([path]) => !outputs.includes(path)), loaded, modes, removedTests]),
  );
}
