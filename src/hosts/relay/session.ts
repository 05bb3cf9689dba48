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
  return { host, binding, place: binding.place, state: peek(binding.place) };
}

export function driverOf(host: Host): Driver {
  const token = `${host.name}:${host.conversation}`;
  return { kind: "host", host: host.name, token, scope: token, pid: host.pid };
}

/** False once the session has ended, been paused or been taken over: the conversation is then the person's again. */
export function isDriving({ host, state }: Session): boolean {
  return state.status === "active" && state.driver?.token === driverOf(host).token;
}
