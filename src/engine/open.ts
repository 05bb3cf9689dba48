import {
  type AgentAction,
  type HumanAction,
  type Interruption,
  type RuntimeAction,
  slotOf,
} from "../protocol/action.ts";
import { resultPath } from "../protocol/paths.ts";
import { judgedWork } from "./judged-work.ts";
import { type AgentStep, type AskStep, threadOf } from "./mode.ts";
import { writePrompt } from "./prompts.ts";
import type { Turn } from "./turn.ts";

export interface Question {
  gateId: string;
  text: string;
  options?: string[];
  blocked?: string;
  interruption?: Interruption;
}

export function openAgentAction(turn: Turn, name: string, step: AgentStep, notes = turn.state.notes): void {
  const thread = threadOf(turn, name, step);
  const worker = step.kind === "worker" ? step : null;
  const access = worker?.access(turn);
  const draft: AgentAction = {
    ...identity(turn, name, turn.branch),
    kind: "invoke_agent",
    role: step.role,
    prompt: { path: "", hash: "" },
    resume: (thread && turn.state.threads[thread]) || null,
    instance: null,
    reads: turn.value(worker?.reads ?? []),
    writes: worker?.writes(turn) ?? [],
    ...(access && { access }),
    notes: worker ? notes : [],
    ...(turn.state.userWords.length > 0 && { heard: turn.state.userWords.length }),
    rejections: 0,
    problems: null,
    failures: 0,
  };
  // Ids can be foreseen, so a result that is there before its action is someone else's. Writing sets it aside.
  const resultFile = resultPath(turn.state.id, draft.id);
  if (worker && turn.world.file(resultFile)?.length) turn.write(resultFile, "");
  // The prompt's Iron Rule block shows the session as it is with this action open.
  const before = turn.state;
  turn.state = { ...before, actions: [...before.actions, draft], updatedAt: turn.at };
  const action = { ...draft, prompt: writePrompt(turn, draft, "prompt.md") };
  turn.state = before;
  if (step.artifacts) action.judges = judgedWork(step.artifacts(turn), action.prompt, (ref) => turn.read(ref));
  turn.emit({ type: "action_opened", action });
  worker?.opened(turn, action);
}

export function openQuestion(turn: Turn, name: string, question: Question): void {
  const base = identity(turn, name);
  const action: HumanAction = {
    ...base,
    kind: "human_gate",
    gateId: question.gateId,
    prompt: turn.store(`actions/${base.id}/prompt.md`, question.text),
    options: question.options ?? null,
    blocked: question.blocked ?? null,
    interruption: question.interruption ?? null,
  };
  turn.emit({ type: "action_opened", action });
}

export function openAskStep(turn: Turn, name: string, step: AskStep): void {
  openQuestion(turn, name, { ...step, options: turn.value(step.options), text: step.question(turn) });
}

export function openRuntimeAction(turn: Turn, name: string, kind: RuntimeAction["kind"]): void {
  turn.emit({ type: "action_opened", action: { ...identity(turn, name), kind, pid: null, failures: 0 } });
}

function identity(
  { state }: Turn,
  step: string,
  branch = "",
): Pick<AgentAction, "id" | "step" | "branch" | "visit" | "state"> {
  const visit = (state.visits[slotOf({ step, branch })] ?? 0) + 1;
  return { id: `a${state.actionCount + 1}`, step, ...(branch && { branch }), visit, state: "open" };
}
