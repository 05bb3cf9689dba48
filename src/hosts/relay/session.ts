import type { State } from "../../engine/state.ts";
import type { Driver } from "../../protocol/action.ts";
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

/** Loaded only by a rule that changes the session, so that an ordinary tool call never pays for it. */
export const runtime = () => import("../../runtime/index.ts");

export function openSession(host: Host, binding: SessionBinding): Session {
  const state = seenBy(peek(binding.place), driverOf(host).token, binding.asking !== undefined);
  return { host, binding, place: binding.place, state };
}

/** The state less other drivers' asks, and for a conversation that only asks, less the session's own work. */
export function seenBy(state: State, token: string | undefined, asking: boolean): State {
  const holds = isHeldBy(state, token);
  const asks = state.asks.filter(({ driver }) => (driver ? driver.token === token && (holds || asking) : holds));
  return { ...state, asks, actions: holds || asks.length === 0 ? state.actions : [] };
}

export function driverOf(host: Host): Driver {
  const token = `${host.name}:${host.conversation}`;
  return { kind: "host", host: host.name, token, scope: token, pid: host.pid };
}

/** False once the session has ended, been paused or been taken over. */
export function holdsSession({ host, state }: Session): boolean {
  return isHeldBy(state, driverOf(host).token);
}

/** Whether the conversation has the session, or an ask to see through. With neither, it is the person's again. */
export function isDriving(session: Session): boolean {
  return holdsSession(session) || session.state.asks.length > 0;
}

function isHeldBy({ status, driver }: State, token: string | undefined): boolean {
  return status === "active" && driver?.token === token;
}
