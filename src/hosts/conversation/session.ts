import type { State } from "../../engine/state.ts";
import type { AgentAction, Driver } from "../../protocol/action.ts";
import { refused } from "../../protocol/fault.ts";
import { peek } from "../../store/load.ts";
import type { Place } from "../../store/project.ts";
import type { SessionBinding } from "./binding.ts";
import type { Host } from "./vocabulary.ts";

/** What a rule sees of a bound conversation. */
export interface Session {
  host: Host;
  binding: SessionBinding;
  place: Place;
  state: State;
}

export function openSession(host: Host, binding: SessionBinding): Session {
  return { host, binding, place: binding.place, state: peek(binding.place) };
}

export function driverOf({ name, conversation, pid, headlessAgents }: Host): Driver {
  const token = `${name}:${conversation}`;
  return { kind: "host", host: name, token, scope: headlessAgents ? `headless:${name}` : token, pid };
}

/** False once the session has ended, been paused or been taken over. */
export function holdsSession({ host, state }: Session): boolean {
  return state.status === "active" && state.driver?.token === driverOf(host).token;
}

/** Whether the conversation has the session, or an ask to see through. With neither, it is the person's again. */
export function isDriving(session: Session): boolean {
  return holdsSession(session) || ownWork(session).length > 0;
}

/** The actions whose agents this conversation has at work. */
export function runningAgents(session: Session): AgentAction[] {
  return ownWork(session).filter(({ state }) => state === "running");
}

function ownWork(session: Session): AgentAction[] {
  const { host, state } = session;
  const holds = holdsSession(session);
  const asks = state.asks.filter(({ driver }) => (driver ? driver.token === driverOf(host).token : holds));
  return [...(holds ? state.actions.filter((action) => action.kind === "invoke_agent") : []), ...asks];
}

export function mustMayWrite({ planMode }: Host): void {
  if (planMode)
    throw refused(
      "The host is in plan mode, and a session writes files. Nothing was done: leave plan mode and try again.",
    );
}
