import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import type { Driver } from "../../protocol/action.ts";
import { badInput, type Fault, refused } from "../../protocol/fault.ts";
import { onPath } from "../on-path.ts";
import { askVersion, type HostName, howToGet, isUsable } from "../versions.ts";
import type { CallAgent } from "./agent.ts";

/** Keyed by the command's name, in order of preference. */
const ADAPTERS: Record<HostName, (binary: string, major: number) => Promise<CallAgent>> = {
  claude: async (binary) => (await import("../claude/headless.ts")).claudeCaller(binary),
  opencode: async (binary, major) =>
    major === 1
      ? (await import("../opencode/headless.ts")).opencodeCaller(binary)
      : (await import("../opencode2/headless.ts")).opencode2Caller(binary),
};

const NAMES = Object.keys(ADAPTERS) as HostName[];

export interface HeadlessHost {
  name: string;
  load(): Promise<CallAgent>;
}

/** The host that is asked for, else the first on PATH. Null when it is not there. */
export function findHost(wanted: string | null = null): HeadlessHost | null {
  if (wanted !== null && !Object.hasOwn(ADAPTERS, wanted)) {
    throw badInput(`"${wanted}" is not a host that can run headless. Choose from: ${NAMES.join(", ")}.`);
  }
  for (const name of NAMES) {
    const binary = wanted === null || wanted === name ? onPath(name, process, constants.X_OK) : undefined;
    if (binary) return { name, load: () => load(name, binary) };
  }
  return null;
}

/** Refuses a version whose flags and guards are unknown. One that is merely old gets a notice, at its first call. */
async function load(name: HostName, binary: string): Promise<CallAgent> {
  const version = await askVersion(name, binary);
  const { major, standing, message, fix } = version;
  if (!isUsable(version)) throw refused(`${message}\n${fix}`);
  const callAgent = await ADAPTERS[name](binary, major);
  let told = standing !== "older";
  return (call) => {
    if (!told) call.onNotice(`${message} ${fix}`);
    told = true;
    return callAgent(call);
  };
}

export function noHost(wanted: string | null): Fault {
  const names = NAMES.filter((name) => wanted === null || wanted === name);
  return refused(
    `No host to run agents on: ${names.join(" or ")} is not on PATH.\n` +
      `Install ${names.map((name) => howToGet(name)).join(" or ")} and log in, ` +
      "or watch a recorded run with: cs-scientist demo",
  );
}

/** All headless runs on one host share a scope, so that a later run continues an earlier one's instances. */
export function headlessDriver({ name }: HeadlessHost): Driver {
  return { kind: "headless", host: name, token: randomUUID(), scope: `headless:${name}`, pid: process.pid };
}
