import type { AgentAction, Driver, HumanAction, RuntimeAction } from "../../protocol/action.ts";
import type { Place } from "../../store/project.ts";
import type { CallAgent } from "./agent.ts";

export interface Question {
  action: HumanAction;
  /** What the person must read, word for word. */
  text: string;
  /** Fires when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** Gives the answer, or null when nobody is there to give one. */
export type AskPerson = (question: Question) => Promise<string | null>;

export type Work = AgentAction | RuntimeAction;

export type Result = "accepted" | "rejected" | "failed" | "stopped";

export type Progress =
  | { kind: "started"; action: Work }
  | { kind: "activity"; action: Work; text: string }
  | { kind: "ended"; action: Work; result: Result; problems: string[] }
  | { kind: "notice"; text: string };

/** What the loop needs. The driver must hold the session already, by `start` or `resume`. */
export interface Cycle {
  place: Place;
  driver: Driver;
  callAgent: CallAgent;
  askPerson: AskPerson;
  report(progress: Progress): void;
  /** Stops the agents and pauses the session. */
  signal: AbortSignal;
  /** The driver keeps the session at a question that gets no answer: in a conversation, the answer comes later. */
  staysAtQuestions?: boolean;
  /** Sits out a usage limit, until that time or the signal. Without it, a limit pauses the session. */
  waitUntil?(at: number, signal: AbortSignal): Promise<void>;
}

/** What one agent call needs of it. */
export type Calling = Omit<Cycle, "askPerson" | "signal">;

export type Ending =
  /** The session is over, completed or aborted; its state has the outcome. */
  | { kind: "finished" }
  | { kind: "waiting"; action: HumanAction; text: string }
  | { kind: "interrupted" }
  /** The person's answer to a step's question paused the session. */
  | { kind: "left" }
  /** By a spent budget or a usage limit, or from elsewhere. */
  | { kind: "paused" }
  | { kind: "taken" };
