import { dueActions } from "../engine/actions.ts";
import { watchArtifacts } from "../engine/interruptions.ts";
import { mustBeActive } from "../engine/lifecycle.ts";
import { type SessionState, sessionState } from "../engine/report.ts";
import { isFinished, type State } from "../engine/state.ts";
import { type Scene, Turn } from "../engine/turn.ts";
import * as views from "../engine/views.ts";
import type { Action } from "../protocol/action.ts";
import { resultPath, sessionPath } from "../protocol/paths.ts";
import type { LogEntry } from "../protocol/records.ts";
import { isToolless } from "../protocol/roles.ts";
import { peek } from "../store/load.ts";
import type { Place } from "../store/project.ts";
import { transact } from "./transact.ts";
import { worldOf } from "./world.ts";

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

/** `next --json`. */
export interface Next {
  session: string;
  context: { state: SessionState; goals: string; recent: LogEntry[] };
  actions: (NextAgentAction | NextQuestion)[];
  /** Both null until the end. */
  outcome: string | null;
  result: string | null;
  notices: string[];
}

export async function next(place: Place): Promise<Next> {
  const { state, notices } = await transact(place, (turn) => {
    if (turn.state.status === "active") watchArtifacts(turn);
  });
  if (!isFinished(state)) mustBeActive(state);
  return {
    session: state.id,
    context: { state: sessionState(state), goals: views.goalsText(sceneOf(place, state)), recent: state.recent },
    actions: dueActions(state).map((action) => describe(state, action)),
    outcome: state.outcome,
    result: state.resultPath,
    notices,
  };
}

export async function ironRule(place: Place): Promise<string> {
  return views.ironRule(sceneOf(place, peek(place)));
}

function sceneOf(place: Place, state: State): Scene {
  return new Turn(state, state.updatedAt, worldOf(place, state.settings));
}

function describe(state: State, action: Action): NextAgentAction | NextQuestion {
  const { id } = action;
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
