// All that is special to what an earlier release stored. The journal's lines are never rewritten.
// Each command loads this file, so a release's code is imported only for a session that needs it.
import type { Mode } from "../src/engine/mode.ts";
import type { State } from "../src/engine/state.ts";
import type { Turn } from "../src/engine/turn.ts";
import type { Graph } from "../src/protocol/graph.ts";
import type { GivenProof } from "../src/runtime/verify/proofs.ts";
import type { SessionRecord } from "../src/runtime/verify/record.ts";
import type { Findings } from "../src/runtime/verify/report.ts";
import { GRAPHS, RENAMED_KEYS } from "./0.1.0/graphs.ts";

export { judgedAtRelease } from "./0.1.0/graphs.ts";

/** A session's graph until its journal records one. */
export function releasedGraph(mode: string): Graph | null {
  return GRAPHS.find(({ name }) => name === mode) ?? null;
}

/** Today's name for a key of a mode's state. */
export function currentKey({ graph, mode }: State, key: string): string {
  return (graph?.release && RENAMED_KEYS[`${mode} ${key}`]) || key;
}

/** The proofs that a mode would give today for the lines that a release wrote. */
export async function proofsAtRelease(record: SessionRecord, findings: Findings): Promise<GivenProof[]> {
  const entries = record.entries.filter(({ after }) => after.graph?.release);
  return entries.length > 0 ? (await import("./0.1.0/proofs.ts")).proofsIn({ ...record, entries }, findings) : [];
}

/** What a session's first turn under today's mode must do besides recording it; null if there is nothing. */
export async function upgradeOf({ graph }: State): Promise<((turn: Turn, mode: Mode) => void) | null> {
  return graph?.release ? (await import("./0.1.0/upgrade.ts")).upgrade : null;
}
