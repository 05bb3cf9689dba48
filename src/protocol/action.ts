import { CRITIC, type Role } from "./roles.ts";

/** A file in the session folder, named by its path there and its hash. */
export interface Ref {
  path: string;
  hash: string;
}

/** Who turns the cycle. */
export interface Driver {
  kind: "host" | "headless" | "manual" | "replay";
  /** The host's name, for `host` and `headless`. */
  host?: string;
  /** Tells this driver from any other: a conversation's id, or one run's. */
  token: string;
  /** An instance can be resumed only by a driver with the scope that started it. */
  scope: string;
  /** The process that lives as long as the driver does, where known. */
  pid?: number;
  /** Set when its critics run on another host than its other agents. */
  critics?: { host: string; scope: string };
}

export function scopeFor({ scope, critics }: Driver, role: Role): string {
  return critics && role === CRITIC ? critics.scope : scope;
}

/** Text that the next worker must read, such as a critic's failures. */
export interface Note {
  title: string;
  text: Ref;
}

interface ActionBase {
  id: string;
  step: string;
  /** Set in a fan-out. */
  branch?: string;
  /** Which action of its step and branch this is, from 1. */
  visit: number;
  state: "open" | "running";
}

/** What a worker may do beyond its own files, within its role's capabilities. */
export interface Access {
  /** Edit any project file outside the sessions folder and .git. */
  project?: boolean;
  /** The commands that a headless shell may run. */
  commands?: string[];
  /** Use the host's search and fetch tools. */
  web?: boolean;
  /** Run `cs-scientist snapshot`. */
  snapshot?: boolean;
  /** Run `cs-scientist probe`. */
  probe?: ProbeLeave;
}

export interface ProbeLeave {
  /** The approved test command. */
  command: string;
  /** Where the agent writes its tests, from the project root. */
  file: string;
  /** Holds the change's `Sides`. */
  sides: Ref;
}

export interface AgentAction extends ActionBase {
  kind: "invoke_agent";
  role: Role;
  /** What to send now: the task, or after a rejection the correction. */
  prompt: Ref;
  /** The instance that must be continued; null asks for a new one. */
  resume: string | null;
  /** The instance at work on it, once a driver knows. */
  instance: string | null;
  /** Files that the task tells the agent to read. */
  reads: string[];
  /** Project files that the agent may write, besides its result file. */
  writes: string[];
  access?: Access;
  /** The files that a judge is asked about. `unshown` counts the lines of each that its first prompt lacks. */
  judges?: { file: Ref; unshown: number }[];
  notes: Note[];
  /** How many of the user's remarks its prompt was written with. */
  heard?: number;
  rejections: number;
  /** Why the last result was refused. */
  problems: Ref | null;
  /** Calls that ended with no result. */
  failures: number;
}

/** The call that answers a person's question about the session. */
export interface Ask extends AgentAction {
  question: Ref;
  /** Who makes the call, which need not be the session's driver. Null leaves it to whoever that is. */
  driver: Driver | null;
}

export interface HumanAction extends ActionBase {
  kind: "human_gate";
  gateId: string;
  prompt: Ref;
  /** Null for free text. */
  options: string[] | null;
  /** Why the session is blocked; null when asking is an ordinary part of the work. */
  blocked: string | null;
  /** Set when the engine asks and not a step. */
  interruption: Interruption | null;
}

/** Carried out by the runtime itself, outside the lock. */
export interface RuntimeAction extends ActionBase {
  kind: "run_command" | "observe";
  /** The process at work on it. */
  pid: number | null;
  failures: number;
}

export type Interruption =
  | { kind: "approve_command"; commands: Ref }
  | { kind: "needs_input"; question: Ref }
  | { kind: "stuck" }
  | { kind: "guidance" }
  /** The person refused a tool call to the agent of the action `id`, which stays open. */
  | { kind: "refused"; id: string; detail: Ref }
  | { kind: "instance_lost"; thread: string }
  | { kind: "artifact_changed"; paths: string[] }
  | { kind: "interjection"; text: Ref };

export type Action = AgentAction | HumanAction | RuntimeAction;

export function isRuntimeAction(action: Action): action is RuntimeAction {
  return action.kind === "run_command" || action.kind === "observe";
}

/** Asks are numbered apart, q1 and on, so that asking moves no action's id. */
export function isAskId(id: string): boolean {
  return /^q\d+$/.test(id);
}

export const MANUAL: Driver = { kind: "manual", token: "manual", scope: "manual" };

/** What an action's results and visits are filed under. */
export function slotOf({ step, branch }: Pick<Action, "step" | "branch">): string {
  return branch ? `${step}/${branch}` : step;
}
