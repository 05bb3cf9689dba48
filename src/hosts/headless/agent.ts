import type { AgentAction } from "../../protocol/action.ts";
import { EXIT, Fault } from "../../protocol/fault.ts";
import type { Place } from "../../store/project.ts";

/** One call of one agent, in words that no host owns. */
export interface AgentCall {
  place: Place;
  /** Its `role` decides the tools, and its `resume` is the instance to continue. */
  action: AgentAction;
  rolePrompt: string;
  handoff: string;
  /** Null leaves the choice to the host. */
  model: string | null;
  /** Every file that the agent may write, as absolute paths: the action's `writes` and its result file. */
  writable: string[];
  /** Files that the agent must be able to read, as absolute paths. Some may be outside the project. */
  readable: string[];
  /** When it fires, the caller ends every process that it started, and only then returns. */
  signal: AbortSignal;
  /** Names the instance before it ends, for a host whose guard must know whose a tool call is. */
  onInstance(instance: string): Promise<void>;
  /** The agent waits for the person at a permission prompt, or no longer does. */
  onWaiting(waiting: boolean): void;
  /** Says in a few words what the agent is doing now. */
  onActivity(text: string): void;
  /** Tells the person something that they should not miss. */
  onNotice(text: string): void;
}

/** `costUsd` is what this call alone cost, also on a resumed instance. */
export type AgentReturn =
  | { kind: "replied"; instance: string; reply: string; costUsd?: number }
  | { kind: "failed"; detail: string; costUsd?: number }
  /** The person refused it a tool call, and it has ended. `detail` says which, in the host's words. */
  | { kind: "refused"; instance: string; detail: string; costUsd?: number }
  /** The host no longer has the instance that `action.resume` names. */
  | { kind: "lost" };

export type CallAgent = (call: AgentCall) => Promise<AgentReturn>;

/** Long enough to sit out a per-minute limit. Left alone, a host may retry for many minutes. */
export const RETRY_PATIENCE_MS = 90_000;

export interface Trouble {
  /** Goes into the journal, so it quotes nothing that a host or model said. */
  reason: string;
  advice: string;
  /** For a usage limit: when it resets, in milliseconds since the epoch, if the host says. */
  resetsAt?: number;
}

/** Thrown by a caller when no call can work until the person acts, as with a missing login. It pauses the session. */
export class HostUnusable extends Fault {
  readonly reason: string;
  readonly advice: string;
  readonly resetsAt: number | undefined;
  readonly costUsd: number | undefined;

  constructor({ reason, advice, resetsAt }: Trouble, costUsd?: number) {
    super(`${reason}. ${advice}`, EXIT.refused);
    this.reason = reason;
    this.advice = advice;
    this.resetsAt = resetsAt;
    this.costUsd = costUsd;
  }
}
