import { closeObjections } from "../../engine/objections.ts";
import { errorSignature, resultLine } from "../../evidence/tests/judge.ts";
import type { TestRun } from "../../evidence/tests/run.ts";
import { hashOf } from "../../protocol/hash.ts";
import { fenced, jsonDocument, plural, visible } from "../../protocol/text.ts";
import type { Green, Seen } from "./bench.ts";
import { ledgerOf } from "./ledger.ts";
import { type DevScene, type DevTurn, keepJson, scopeOf, stored } from "./memory.ts";
import type { Look } from "./watch.ts";

const MOST_TRIES_AT_ONE_ERROR = 3;
const MOST_TRIES = 10;

export function runLine(scene: DevScene, run: TestRun): string {
  if (run.format || run.command === scopeOf(scene).verifier.test) return resultLine(run);
  if (run.timedOut) return "COMMAND_FAILED: timed out";
  return run.exitCode === 0 ? "COMMAND_SUCCEEDED" : `COMMAND_FAILED: ${run.exitCode ?? "signal"}`;
}

/** The same for a person: "npm test: 3 passed". */
export function runInWords(scene: DevScene, run: TestRun): string {
  const result = runLine(scene, run)
    .replace("COMMAND_SUCCEEDED", "succeeded")
    .replace(/^COMMAND_FAILED: (\d+)/, "failed with exit code $1")
    .replace(/^[A-Z_]+: /, "");
  return `${visible(run.command)}: ${result}`;
}

export function logRuns(turn: DevTurn, purpose: string, { runs }: Seen): void {
  for (const run of runs) turn.log("verifier_run", `Ran a command for ${purpose}.`, runLine(turn, run));
}

/** Keeps what went wrong, with the raw output, for the next worker and the person. */
export function recordFailure(turn: DevTurn, { runs, problems }: Seen): void {
  const last = [...new Map(runs.map((run) => [run.command, run])).values()];
  const outputs = last.map((run) => ({ command: run.command, result: runLine(turn, run), output: fenced(run.output) }));
  turn.remember("failure", turn.keep("failure.md", turn.world.render("dev/failure", { problems, outputs })));
}

/** Counts a failed try, and says whether the worker gets another. Tries of one `kind` count as one error. */
export function failedTry(turn: DevTurn, seen: Seen, kind?: string): "again" | "stuck" {
  recordFailure(turn, seen);
  if (turn.memory.failure) turn.note("What the runtime saw", turn.memory.failure);
  // A problem may name a copy in its own action's folder, which would make each try look new.
  const error = seen.runs.length > 0 ? seen.runs.map(errorSignature) : seen.problems;
  const signature = hashOf(Buffer.from(kind ?? error.join("\n").replace(/actions\/a\d+/g, "")));
  turn.append("tries", signature);
  const { tries } = turn.memory;
  const same = tries.filter((each) => each === signature).length;
  return same >= MOST_TRIES_AT_ONE_ERROR || tries.length >= MOST_TRIES ? "stuck" : "again";
}

export function markWeak(turn: DevTurn): void {
  turn.emit({ type: "caveat_changed", key: "weak", text: "weaker evidence: exit codes only" });
}

/** A try at green that failed. If the same files pass later, what failed here was flaky. */
export function failedGreen(turn: DevTurn, facts: Green & Look): "again" | "stuck" {
  const last = [...new Map(facts.runs.map((run) => [run.command, run])).values()];
  const failures = last.flatMap(({ command, exitCode, partial, tests: listed }) => {
    const tests = partial?.failed ?? listed;
    const failed = tests.flatMap(({ id, status }) =>
      status === "failed" && !facts.preexisting.includes(id) ? id : [],
    );
    return failed.length > 0 || exitCode === 0 || (facts.preexisting.length > 0 && tests.length > 0) ? failed : command;
  });
  if (failures.length > 0) keepJson(turn, "failedOn", { files: filesHash(turn, facts), failures });
  return failedTry(turn, facts);
}

export function recordGreen(turn: DevTurn, facts: Green & Look): void {
  turn.remember("tries", []);
  closeObjections(turn, "amend");
  if (facts.weak) markWeak(turn);
  const earlier = turn.memory.failedOn && stored(turn, "failedOn");
  if (earlier) turn.remember("failedOn", null);
  const flakes = [...facts.flakes, ...(earlier && earlier.files === filesHash(turn, facts) ? earlier.failures : [])];
  if (flakes.length === 0) return;
  turn.append("flakes", turn.keep("flakes.json", jsonDocument({ flakes })));
  turn.announce(`Flaky: ${plural(flakes.length, "test")} failed, then passed on the same files.`);
}

function filesHash(scene: DevScene, { tree }: Look): string {
  const { outputs, loaded, modes, removedTests } = ledgerOf(scene);
  return hashOf(
    JSON.stringify([Object.entries(tree).filter(([path]) => !outputs.includes(path)), loaded, modes, removedTests]),
  );
}
