import { dueActions } from "../engine/actions.ts";
import { watchArtifacts } from "../engine/interruptions.ts";
import { mustBeActive } from "../engine/lifecycle.ts";
import { type SessionState, sessionState } from "../engine/report.ts";
import { isFinished, type State } from "../engine/state.ts";
import * as views from "../engine/views.ts";
import { type Action, isRuntimeAction } from "../protocol/action.ts";
import { resultPath, sessionPath } from "../protocol/paths.ts";
import type { LogEntry } from "../protocol/records.ts";
import { isToolless } from "../protocol/roles.ts";
import { peek } from "../store/load.ts";
import { takeNotices } from "../store/notices.ts";
import type { Place } from "../store/project.ts";
import { transact } from "./transact.ts";
import { sceneOf } from "./world.ts";

interface NextBase {
  id: string;
  state: "open" | "running";
  post: string;
}

export interface NextAgentAction extends NextBase {
  action: "invoke_agent";
  agent_type: string;
  resume: string | null;
  task_prompt_file: string;
  writes: string[];
  result_file: string | null;
}

export interface NextQuestion extends NextBase {
  action: "human_gate";
  gate_id: string;
  gate_prompt_file: string;
  options: string[] | null;
}

/** Listed only while `next` is still waiting for it. */
export interface NextRuntimeAction extends NextBase {
  action: "run_command" | "observe";
}

export type NextAction = NextAgentAction | NextQuestion | NextRuntimeAction;

/** `next --json`. */
export interface Next {
  session: string;
  context: { state: SessionState; goals: string; recent: LogEntry[] };
  actions: NextAction[];
  /** Both null until the end. */
  outcome: string | null;
  result: string | null;
  notices: string[];
}

const PATIENCE_MS = 90_000;
const POLL_MS = 40;

/** Has the runtime's own due actions carried out in another process, waits for them a while, and says what is open. */
export async function next(place: Place, { waitMs = PATIENCE_MS } = {}): Promise<Next> {
  const deadline = Date.now() + waitMs;
  const notices: string[] = [];
  for (;;) {
    const due = await look(place);
    notices.push(...due.notices);
    const work = due.actions.find(({ action }) => action === "run_command" || action === "observe");
    if (!work) return { ...due, notices };
    const { launch, isAtWork } = await import("./detached.ts");
    const pid = await launch(place, work.id);
    while (Date.now() < deadline && isAtWork(place, work.id, pid))
      await new Promise((wake) => setTimeout(wake, POLL_MS));
    if (Date.now() >= deadline) {
      const last = await look(place);
      return { ...last, notices: [...notices, ...last.notices] };
    }
  }
}

/** What is open now. It starts nothing. */
export async function look(place: Place): Promise<Next> {
  const {
    state,
    notices,
    value: left,
  } = await transact(place, (turn) => {
    if (turn.state.status === "active") watchArtifacts(turn);
    return turn.state.status === "paused" ? [] : takeNotices(place);
  });
  const asks = state.asks.filter(({ driver }) => !driver);
  if (!isFinished(state) && asks.length === 0) mustBeActive(state);
  const due = [...asks, ...(state.status === "active" ? dueActions(state) : [])];
  return {
    session: state.id,
    context: { state: sessionState(state), goals: views.goalsText(sceneOf(place, state)), recent: state.recent },
    actions: due.map((action) => describe(state, action)),
    outcome: state.outcome,
    result: state.resultPath,
    notices: [...left, ...notices],
  };
}

export async function ironRule(place: Place): Promise<string> {
  return views.ironRule(sceneOf(place, peek(place)));
}

function describe(state: State, action: Action): NextAction {
  const { id } = action;
  if (isRuntimeAction(action))
    return { id, action: action.kind, state: action.state, post: `cs-scientist next --session ${state.id}` };
  const prompt = sessionPath(state.id, action.prompt.path);
  if (action.kind === "human_gate") {
    const { gateId: gate_id, options } = action;
    const post = `cs-scientist answer ${id} --session ${state.id}`;
    return { id, action: "human_gate", state: action.state, gate_id, gate_prompt_file: prompt, options, post };
  }
  return {
    id,
    action: "invoke_agent",
    state: action.state,
    agent_type: action.role,
    resume: action.resume,
    task_prompt_file: prompt,
    writes: action.writes,
    result_file: isToolless(action.role) ? null : resultPath(state.id, id),
    post: `cs-scientist submit ${id} --session ${state.id}`,
  };
}
