import type { Commit } from "../protocol/events.ts";
import type { Scene } from "./turn.ts";

export type Check = "chain" | "files" | "views" | "gates" | "quotes" | "tests" | "run";

export type NoteKind = "override" | "waiver" | "caveat" | "callers_word" | "replay" | "unproven" | "stale" | "drift";

/** Where the checks of `verify` put what they find. */
export interface Findings {
  /** Counts one thing as checked. It failed if there are `problems`. */
  checked(check: Check, ...problems: string[]): void;
  note(kind: NoteKind, text: string): void;
}

/** A session whose chain and stored files are whole. */
export interface Audited<Memory = unknown> {
  /** As the journal's last line leaves it. */
  scene: Scene<Memory>;
  commits: Commit[];
  /** The session's folder. */
  dir: string;
  /** False for a session folder that was copied without its project. */
  inProject: boolean;
}

/** What only a mode can check about its own record. */
export interface Audit<Memory = unknown> {
  check(session: Audited<Memory>, findings: Findings): void | Promise<void>;
  /** The verifier commands, for `verify --run`. */
  commands?(scene: Scene<Memory>): string[];
}
