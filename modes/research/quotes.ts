import { lookUpQuote } from "cs-scientist/evidence";
import { oneLine } from "cs-scientist/mode";
import { inventedReferences } from "./attribution.ts";
import type { Searched } from "./results.ts";
import type { Ctx, Dropped, Evidence } from "./state.ts";

/** `remedy` is set when the worker could still put it right. */
export type Checked = { found: Omit<Evidence, "id"> } | { dropped: Dropped; remedy?: () => string };

export function sourceCommand({ state, session }: Ctx): string {
  return state.isJob ? `cs-scientist skill source ${session.id} 'URL'` : 'cs-scientist snapshot "URL"';
}

/** Looks a claim's quote up in the runtime's own copy of its source. */
export function checkClaim(
  ctx: Ctx,
  { claim, quote, kind, source: named }: Pick<Evidence, "claim" | "quote" | "kind" | "source">,
): Checked {
  const drop = (reason: string, remedy?: () => string): Checked => ({
    dropped: { claim, source: source?.location ?? named, reason },
    remedy,
  });
  const source = ctx.source(named);
  if (!source) {
    const failed = ctx.failedSources().find(({ location }) => location === named);
    if (failed) return drop(`its source could not be had: ${failed.reason}`);
    return drop(
      "the runtime has no copy of its source",
      () =>
        `Run \`${sourceCommand(ctx)}\` (or a path), quote from the file that it names, and give its id as the source.`,
    );
  }
  const looked = lookUpQuote({ ...source, text: ctx.sourceText(source) }, quote, ctx.pathOf(source.text));
  if ("reason" in looked) return drop(looked.reason, looked.remedy);
  const [invented] = inventedReferences(ctx, claim, [source]);
  if (invented)
    return drop(
      "it gives a reference that its source lacks",
      () => `Leave "${oneLine(invented, 100)}" out of the claim.`,
    );
  return { found: { claim, quote, kind, source: source.id, ...looked } };
}

export function quoteProblems(ctx: Ctx, { claims }: Searched): string[] {
  return claims.flatMap((claim, at) => {
    const checked = checkClaim(ctx, claim);
    if ("found" in checked || !checked.remedy) return [];
    return `claims[${at}] (${oneLine(claim.source, 100)}): ${checked.dropped.reason}. ${checked.remedy()}`;
  });
}
