import { type AgentAction, type Driver, scopeFor, slotOf } from "../protocol/action.ts";
import type { Failure } from "../protocol/events.ts";
import { badInput, refused } from "../protocol/fault.ts";
import { isToolless } from "../protocol/roles.ts";
import { dueAgentAction, runningActions, spentBudget } from "./actions.ts";
import { loseBranch, mayBeLost } from "./fan-out.ts";
import { askAboutRefusal, askAboutStuck } from "./interruptions.ts";
import { agentStepOf, threadOf } from "./mode.ts";
import type { Turn } from "./turn.ts";

const MOST_FAILURES = 3;

export const FAILURE_TEXT: Record<Failure, string> = {
  timeout: "ran past its time limit (limits.agent_seconds)",
  threw: "ended with an error",
  null: "ended with no reply",
};

export function claim(turn: Turn, id: string): AgentAction {
  const action = dueAgentAction(turn.state, id);
  if (action.state === "running") throw refused(`${id} has been dispatched already. Wait for its result.`);
  const spent = spentBudget(turn.state);
  if (spent) throw refused(`${id} cannot be dispatched: ${spent}.`);
  const most = turn.state.settings.limits.parallel_agents;
  if (runningActions(turn.state).filter(({ kind }) => kind === "invoke_agent").length >= most) {
    throw refused(`${most} agents are running already (limits.parallel_agents). Wait for one to finish.`);
  }
  turn.emit({ type: "action_claimed", id });
  const summary = `${action.resume ? "Resumed" : "Dispatched"} ${action.role} for ${id} (${slotOf(action)}).`;
  turn.log(gateOf(turn, action) ? "gate_dispatch" : "subagent_dispatch", summary);
  return dueAgentAction(turn.state, id);
}

/** Records who is at work on an action, and refuses anyone but the instance that it calls for. */
export function assign(turn: Turn, action: AgentAction, instance: string, driver: Driver): void {
  const { id } = action;
  if (!/^[^\s\p{Cc}]{1,200}$/u.test(instance)) {
    throw badInput("An instance id is 1 to 200 characters with no spaces. Give the id that your agent's host gave it.");
  }
  const expected = action.instance ?? action.resume;
  if (expected && expected !== instance) {
    throw refused(
      `${id} belongs to the ${action.role} instance ${expected}, not ${instance}. ` +
        `Resume that instance; if that cannot be done: cs-scientist submit ${id} --instance-lost`,
    );
  }
  if (!expected && turn.state.instances.some(({ id }) => id === instance)) {
    throw refused(
      `${id} needs a new ${action.role}, and ${instance} has worked in this session. Start a new instance.`,
    );
  }
  if (!action.instance) turn.emit({ type: "instance_assigned", id, instance, scope: scopeFor(driver, action.role) });
}

/** `detail` is what the host said. */
export function fail(turn: Turn, id: string, failure: Failure, detail = ""): void {
  const action = dueAgentAction(turn.state, id);
  turn.emit({ type: "action_released", id, failure });
  turn.log("subagent_return", `The call for ${id} ${FAILURE_TEXT[failure]}.`, failure, action.role);
  // A branch that hangs would hold up its siblings again.
  const lostAtOnce = failure === "timeout" && mayBeLost(turn, action);
  if (action.failures + 1 < MOST_FAILURES && !lostAtOnce) return;
  turn.emit({ type: "action_withdrawn", id, reason: "its calls give no result" });
  if (loseBranch(turn, action, failure)) return;
  forgetInstance(turn, action);
  const last = `The last call ${FAILURE_TEXT[failure]}${detail ? `:\n\n${detail}` : "."}`;
  askAboutStuck(turn, action, `gave no result ${MOST_FAILURES} times`, last);
}

/** A conversation that has grown too long would fail in the same way on a retry, so a new agent takes over. */
function forgetInstance(turn: Turn, action: AgentAction): void {
  const step = agentStepOf(turn, action);
  const thread = turn.within(action.branch, () => threadOf(turn, action.step, step));
  if (thread && turn.state.threads[thread] && step.kind === "worker" && !step.sameInstance)
    turn.emit({ type: "thread_changed", thread, instance: null });
}

/** The person has refused the agent a tool call. That uses up no try, and they are asked what they want. */
export function refuse(turn: Turn, id: string, detail: string): void {
  const action = dueAgentAction(turn.state, id);
  turn.emit({ type: "action_released", id, failure: null, ...goingOn(action) });
  turn.log("subagent_return", `The user refused a tool call of ${id}.`, "refused", action.role);
  askAboutRefusal(turn, id, turn.keep("refused.md", detail));
}

/** The host could not serve the call, as at a usage limit. That uses up neither a try nor a call. */
export function postpone(turn: Turn, id: string, reason: string): void {
  const action = dueAgentAction(turn.state, id);
  if (action.state !== "running") throw refused(`${id} is not running, so it has no call to put off.`);
  turn.emit({ type: "action_released", id, failure: null, uncounted: true, ...goingOn(action) });
  turn.log("subagent_return", `The call for ${id} is put off: ${reason}.`, "postponed", action.role);
}

/** A worker that was cut short keeps what it has found out. A judge has only its prompt, and starts afresh. */
function goingOn({ role, instance }: AgentAction): { resume?: string } {
  return instance && !isToolless(role) ? { resume: instance } : {};
}

function gateOf(turn: Turn, action: AgentAction): string | undefined {
  const step = agentStepOf(turn, action);
  return step.kind === "judge" ? step.gate : undefined;
}
