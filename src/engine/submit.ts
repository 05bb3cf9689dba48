import type { AgentAction, Driver, Ref } from "../protocol/action.ts";
import { refused } from "../protocol/fault.ts";
import { quotationProblems } from "../protocol/own-reply.ts";
import { resultPath } from "../protocol/paths.ts";
import { howToRaise } from "../protocol/settings.ts";
import { decodeText, plural } from "../protocol/text.ts";
import { readWorkerResult } from "../protocol/worker-result.ts";
import { dueAgentAction } from "./actions.ts";
import { fileProblems, secretProblems } from "./artifacts.ts";
import { assign, claim } from "./dispatch.ts";
import { loseBranch } from "./fan-out.ts";
import { askAboutStuck, askForInput } from "./interruptions.ts";
import { agentStepOf, type JudgeStep, threadOf, type WorkerStep } from "./mode.ts";
import { reprompt } from "./prompts.ts";
import { takeRoute } from "./route.ts";
import type { Turn } from "./turn.ts";

const MOST_CORRECTIONS = 2;

export interface Submission {
  instance?: string;
  /** A tool-less agent's reply. A worker's result is its file. */
  reply?: string;
}

interface Delivery {
  action: AgentAction;
  bytes: Uint8Array;
  via: Driver["kind"];
}

/** Judges an agent's result and returns what is wrong with it; nothing, if it was accepted. */
export function submit(turn: Turn, id: string, driver: Driver, submission: Submission): string[] {
  const open = dueAgentAction(turn.state, id);
  return turn.within(open.branch, () => judgeResult(turn, open, driver, submission));
}

function judgeResult(turn: Turn, open: AgentAction, driver: Driver, { instance, reply }: Submission): string[] {
  const { id } = open;
  const step = agentStepOf(turn, open);
  if (open.state === "open") {
    if (driver.kind !== "manual")
      throw refused(`${id} is not running, so this result is stale. Run: cs-scientist next`);
    claim(turn, id);
  }
  if (instance === undefined && !open.instance && step.kind === "worker" && step.sameInstance) {
    throw refused(`${id} needs the id of its ${open.role}, since repairs go back to that instance. Add: --instance ID`);
  }
  const author = instance ?? open.instance ?? open.resume;
  if (author !== null) assign(turn, dueAgentAction(turn.state, id), author, driver);

  const action = dueAgentAction(turn.state, id);
  const file = resultPath(turn.state.id, id);
  const bytes = step.kind === "judge" ? Buffer.from(reply ?? "") : turn.world.file(file);
  const limit = turn.state.settings.limits.result_bytes;
  if (!bytes) return reject(turn, action, null, [`${file} is missing. Write your result there.`]);
  if (bytes.length > limit) {
    return reject(turn, action, null, [
      `The result is over ${limit} bytes. Shorten it, or have the person ${howToRaise("result_bytes")}.`,
    ]);
  }
  const delivery = { action, bytes, via: driver.kind };
  const problems = step.kind === "judge" ? takeReply(turn, step, delivery) : takeResult(turn, step, delivery);
  return problems.length > 0 ? reject(turn, action, bytes, problems) : [];
}

function takeReply(turn: Turn, step: JudgeStep, { action, bytes, via }: Delivery): string[] {
  const reply = decodeText(bytes);
  const reading = step.read(reply, turn);
  if ("problems" in reading) return reading.problems;
  // A refusal may quote the judge's own last reply.
  const refusal = action.problems ? turn.read(action.problems).trimEnd() : "";
  const quoted = quotationProblems(action.role, reply, turn.read(action.prompt).replace(refusal, ""));
  if (quoted.length > 0) return quoted;
  turn.emit({
    type: "result_accepted",
    id: action.id,
    result: turn.store(`actions/${action.id}/reply.md`, bytes),
    via,
  });
  if (!step.gate)
    turn.log("subagent_return", `Accepted the reply to ${action.id} (${action.step}).`, "done", action.role);
  leave(turn, action, step.accept(turn, reading.value, action));
  return [];
}

function takeResult(turn: Turn, step: WorkerStep, { action, bytes, via }: Delivery): string[] {
  const { id, role } = action;
  const reading = readWorkerResult(decodeText(bytes), step.result);
  if ("problems" in reading) return reading.problems.map((problem) => `result.json: ${problem}`);
  const outcome = reading.value;
  // A copy, since the worker can still write to its own file.
  const keep = (): Ref => turn.store(`actions/${id}/result-kept.json`, bytes);

  if (outcome.status !== "done") {
    keep();
    carryThread(turn, action);
    turn.emit({ type: "action_withdrawn", id, reason: outcome.status });
    turn.log("subagent_return", `${role} could not finish ${id} (${action.step}).`, outcome.status, role);
    if (outcome.status === "needs_input") askForInput(turn, action, outcome.question);
    else if (!loseBranch(turn, action, "null")) askAboutStuck(turn, action, "is blocked", outcome.reason);
    return [];
  }

  const problems = [
    ...fileProblems(turn, action.writes, turn.value(step.mayChangeNothing)),
    ...secretProblems(turn, action.writes),
    ...step.check(turn, outcome.result, action),
  ];
  if (problems.length > 0) return problems;
  carryThread(turn, action);
  for (const path of action.writes) turn.acceptFile(path, turn.world.file(path) ?? Buffer.alloc(0), id);
  turn.emit({ type: "result_accepted", id, result: keep(), via });
  turn.log("subagent_return", `Accepted the result of ${id} (${action.step}).`, "done", role);
  leave(turn, action, step.accept(turn, outcome.result, action));
  return [];
}

function leave(turn: Turn, action: AgentAction, route: string): void {
  if (!action.branch) takeRoute(turn, route);
}

function carryThread(turn: Turn, action: AgentAction): void {
  const thread = threadOf(turn, action.step, agentStepOf(turn, action));
  if (thread && action.instance && turn.state.threads[thread] !== action.instance) {
    turn.emit({ type: "thread_changed", thread, instance: action.instance });
  }
}

function reject(turn: Turn, action: AgentAction, bytes: Uint8Array | null, problems: string[]): string[] {
  const { id, role } = action;
  const name = `actions/${id}/rejected-${action.rejections + 1}`;
  const list = problems.map((problem) => `- ${problem}\n`).join("");
  const result = bytes && turn.store(`${name}.txt`, bytes);
  turn.emit({ type: "result_rejected", id, result, problems: turn.store(`${name}-problems.md`, list) });
  turn.log(
    "subagent_return",
    `Refused the result of ${id} for ${plural(problems.length, "problem")}.`,
    "rejected",
    role,
  );
  if (action.rejections < MOST_CORRECTIONS) {
    // Not as a due action: a question about a sibling branch may be holding it back.
    reprompt(turn, turn.state.actions.find((open) => open.id === id) as AgentAction);
  } else {
    carryThread(turn, action);
    turn.emit({ type: "action_withdrawn", id, reason: "its results keep failing their checks" });
    if (!loseBranch(turn, action, "threw"))
      askAboutStuck(turn, action, `failed the checks ${MOST_CORRECTIONS + 1} times`, list);
  }
  return problems;
}
