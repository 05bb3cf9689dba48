import type { Driver } from "../../protocol/action.ts";
import { refused } from "../../protocol/fault.ts";
import { CRITIC } from "../../protocol/roles.ts";
import type { CallAgent } from "./agent.ts";
import { findHost, type HeadlessHost, headlessDriver } from "./hosts.ts";

export interface RunHosts {
  driver: Driver;
  callAgent: CallAgent;
  /** For the person: `claude`, or `claude, with critics on opencode`. */
  names: string;
}

/** Loads the host of a run, and that of its critics. Either is found missing here, before any work. */
export async function loadHosts(host: HeadlessHost, criticHost: string | null): Promise<RunHosts> {
  const driver = headlessDriver(host);
  if (criticHost === null || criticHost === host.name)
    return { driver, callAgent: await host.load(), names: host.name };
  const other = findHost(criticHost);
  if (!other) {
    throw refused(
      `No host to run critics on: ${criticHost} is not on PATH.\n` +
        `Install it and log in, or keep the critics on ${host.name} with: --critic-host ${host.name}`,
    );
  }
  const [callWorker, callCritic] = await Promise.all([host.load(), other.load()]);
  return {
    driver: { ...driver, critics: { host: other.name, scope: headlessDriver(other).scope } },
    callAgent: (call) => (call.action.role === CRITIC ? callCritic : callWorker)(call),
    names: `${host.name}, with critics on ${other.name}`,
  };
}
