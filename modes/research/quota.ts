import type { Depth } from "cs-scientist/mode";
import { type Ctx, evidenceOf, isLight } from "./state.ts";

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

export function quotaOf(ctx: Ctx): Quota {
  return QUOTAS[isLight(ctx) ? "quick" : ctx.session.settings.depth];
}

/** A source counts once a quote was found in it, as one kind, and once however many places hold its text. */
export function tally(ctx: Ctx): Pick<Quota, "sources" | "kinds"> {
  const kinds = new Map(evidenceOf(ctx).map(({ source, kind }) => [ctx.source(source)?.text.hash, kind]));
  return { sources: kinds.size, kinds: new Set(kinds.values()).size };
}

/** Each quota that is not met, such as "4 of 6 sources". */
export function shortfalls(ctx: Ctx): string[] {
  const [have, need] = [tally(ctx), quotaOf(ctx)];
  return (["sources", "kinds"] as const).flatMap((key) =>
    have[key] < need[key] ? `${have[key]} of ${need[key]} ${key}` : [],
  );
}
