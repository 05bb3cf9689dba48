import { findSource } from "../../engine/sources.ts";
import type { Depth } from "../../protocol/settings.ts";
import { evidenceOf, type ResearchScene } from "./memory.ts";

interface Quota {
  angles: [fewest: number, most: number];
  sources: number;
  kinds: number;
}

const QUOTAS: Record<Depth, Quota> = {
  quick: { angles: [3, 3], sources: 6, kinds: 2 },
  standard: { angles: [5, 8], sources: 15, kinds: 4 },
  deep: { angles: [7, 8], sources: 25, kinds: 4 },
};

export function quotaOf({ state }: ResearchScene): Quota {
  return QUOTAS[state.settings.depth];
}

/** A source counts once a quote was found in it, as one kind, and once however many places hold its text. */
export function tally(scene: ResearchScene): Pick<Quota, "sources" | "kinds"> {
  const kinds = new Map(evidenceOf(scene).map(({ source, kind }) => [findSource(scene, source)?.text.hash, kind]));
  return { sources: kinds.size, kinds: new Set(kinds.values()).size };
}

/** Each quota that is not met, such as "4 of 6 sources". */
export function shortfalls(scene: ResearchScene): string[] {
  const [have, need] = [tally(scene), quotaOf(scene)];
  return (["sources", "kinds"] as const).flatMap((key) =>
    have[key] < need[key] ? `${have[key]} of ${need[key]} ${key}` : [],
  );
}
