import { errorSignature, resultLine } from "../../evidence/tests/judge.ts";
import type { TestRun } from "../../evidence/tests/run.ts";
import type { Ref } from "../../protocol/action.ts";
import { hashOf } from "../../protocol/hash.ts";
import { fenced, plural } from "../../protocol/text.ts";
import type { Green, Seen } from "./bench.ts";
import { type DevScene, type DevTurn, scopeOf } from "./memory.ts";

const MOST_TRIES_AT_ONE_ERROR = 3;
const MOST_TRIES = 10;

export function runLine(scene: DevScene, run: TestRun): string {
  if (run.format || run.command === scopeOf(scene).verifier.test) return resultLine(run);
  if (run.timedOut) return "COMMAND_FAILED: timed out";
  return run.exitCode === 0 ? "COMMAND_SUCCEEDED" : `COMMAND_FAILED: ${run.exitCode ?? "signal"}`;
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

export function recordGreen(turn: DevTurn, { flakes, weak }: Green, facts: Ref): void {
  turn.remember("tries", []);
  if (weak) markWeak(turn);
  if (flakes.length === 0) return;
  turn.append("flakes", facts);
  turn.announce(`Flaky: ${plural(flakes.length, "test")} failed, then passed on a second run.`);
}
