import type { Driver } from "./action.ts";
import type { Role } from "./roles.ts";

export const DEPTHS = ["auto", "quick", "standard", "deep"] as const;

export type Depth = (typeof DEPTHS)[number];

export const LIMITS = {
  topic_bytes: 1024 ** 2,
  result_bytes: 2 * 1024 ** 2,
  agent_seconds: 20 * 60,
  command_seconds: 10 * 60,
  callback_seconds: 10,
  output_bytes: 16 * 1024 ** 2,
  source_bytes: 50 * 1024 ** 2,
  fetch_seconds: 60,
  parallel_agents: 4,
};

/** A session keeps the limits that it was started or last resumed with. What has no session names its own `then`. */
export function howToRaise(key: keyof typeof LIMITS, then = "resume"): string {
  return `raise limits.${key} in .cs-scientist/config.json and ${then}`;
}

/** Spelled as in .cs-scientist/config.json. */
export interface Settings {
  depth: Depth;
  host: string | null;
  model: string | null;
  critic_model: string | null;
  /** The host that the critics' model is named for. A project's file only asks for it: `chosenCriticHost` decides. */
  critic_host?: string | null;
  models: Partial<Record<Role, string>>;
  budget_usd: number | null;
  max_calls: number;
  yes: boolean;
  /** The mode ends by committing its change. Only a flag sets it. */
  commit?: boolean;
  /** The private hosts that the project asks for. It opens none: only `allowedHosts` says what may be fetched. */
  allow_hosts: string[];
  /** False keeps a run from starting the viewer. */
  view?: boolean;
  /** "all" also takes the triggers that are ordinary speech. */
  triggers?: "default" | "all";
  /** "shadow" records the deep panels' verdicts without letting them block. */
  panels?: "blocking" | "shadow";
  limits: typeof LIMITS;
}

/** What a command line may set; it outranks the config file for the rest of the session. */
export type Flags = Partial<Omit<Settings, "models" | "limits" | "allow_hosts" | "triggers" | "panels">>;

export const DEFAULTS: Settings = {
  depth: "auto",
  host: null,
  model: null,
  critic_model: null,
  models: {},
  budget_usd: null,
  max_calls: 150,
  yes: false,
  allow_hosts: [],
  limits: LIMITS,
};

/** The critics' host in the settings, if this driver runs its critics somewhere else. */
export function unusedCriticHost({ critic_host }: Settings, { host, critics }: Driver): string | null {
  return critic_host && critic_host !== (critics?.host ?? host) ? critic_host : null;
}
