import type { HostVersion } from "../../hosts/versions.ts";
import type { Manifest } from "../manifest.ts";
import type { Machine, Target } from "../target.ts";

export interface Finding {
  id: string;
  /** A problem stops cs-scientist from working in the host. A warning does not. */
  severity: "problem" | "warning";
  message: string;
  fix: string;
}

/** One host's install, as every check sees it. */
export interface Subject {
  target: Target;
  /** With the Node and the state folder that the install recorded. */
  machine: Machine;
  configDir: string;
  /** Absolute. */
  ownDir: string;
  manifest: Manifest;
  /** The host's program, or null when it is not on PATH or is no version that can be asked anything. */
  program: string | null;
  /** Null when the host is not on PATH. */
  version: HostVersion | null;
}

/** A finding, or a sentence that says what was seen to work. */
export type Outcome = Finding | string;

export type Check = (subject: Subject) => Outcome[] | Promise<Outcome[]>;

export function problem(id: string, message: string, fix: string): Finding {
  return { id, severity: "problem", message, fix };
}

export function warning(id: string, message: string, fix: string): Finding {
  return { id, severity: "warning", message, fix };
}

export function reinstall({ id }: Target, force = false): string {
  return `Run: cs-scientist install --${id}${force ? " --force" : ""}`;
}
