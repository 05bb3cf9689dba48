import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import type { Driver } from "../../protocol/action.ts";
import { badInput, type Fault, refused } from "../../protocol/fault.ts";
import { onPath } from "../on-path.ts";
import type { CallAgent } from "./agent.ts";

/** Keyed by the command's name, in order of preference. */
const ADAPTERS: Record<string, (binary: string) => Promise<CallAgent>> = {
  claude: async (binary) => (await import("../claude/headless.ts")).claudeCaller(binary),
  opencode: async (binary) => (await import("../opencode/headless.ts")).opencodeCaller(binary),
};

const PACKAGES: Record<string, string> = {
  claude: "Claude Code (npm install -g @anthropic-ai/claude-code)",
  opencode: "opencode (npm install -g opencode-ai)",
};

export interface HeadlessHost {
  name: string;
  load(): Promise<CallAgent>;
}

/** The host that is asked for, else the first on PATH. Null when it is not there. */
export function findHost(wanted: string | null = null): HeadlessHost | null {
  if (wanted !== null && !Object.hasOwn(ADAPTERS, wanted)) {
    throw badInput(
      `"${wanted}" is not a host that can run headless. Choose from: ${Object.keys(ADAPTERS).join(", ")}.`,
    );
  }
  for (const [name, adapter] of Object.entries(ADAPTERS)) {
    const binary = wanted === null || wanted === name ? onPath(name, process, constants.X_OK) : undefined;
    if (binary) return { name, load: () => adapter(binary) };
  }
  return null;
}

export function noHost(wanted: string | null): Fault {
  const names = wanted === null ? Object.keys(ADAPTERS) : [wanted];
  return refused(
    `No host to run agents on: ${names.join(" or ")} is not on PATH.\n` +
      `Install ${names.map((name) => PACKAGES[name]).join(" or ")} and log in, ` +
      "or watch a recorded run with: cs-scientist demo",
  );
}

/** All headless runs on one host share a scope, so that a later run continues an earlier one's instances. */
export function headlessDriver({ name }: HeadlessHost): Driver {
  return { kind: "headless", host: name, token: randomUUID(), scope: `headless:${name}`, pid: process.pid };
}
