import { failedSources, findSource, sourceText } from "../../engine/sources.ts";
import { lookUpQuote } from "../../evidence/quote-lookup.ts";
import { oneLine } from "../../protocol/text.ts";
import { inventedReferences } from "./attribution.ts";
import type { Dropped, Evidence, ResearchScene } from "./memory.ts";
import type { Retrieved } from "./results.ts";

type Claim = Retrieved["claims"][number];

/** `remedy` is set when the worker could still put it right. */
export type Checked = { found: Omit<Evidence, "id"> } | { dropped: Dropped; remedy?: () => string };

/** Looks a claim's quote up in the runtime's own copy of its source. */
export function checkClaim(scene: ResearchScene, { claim, quote, kind, source: named }: Claim): Checked {
  const drop = (reason: string, remedy?: () => string): Checked => ({
    dropped: { claim, source: source?.location ?? named, reason },
    remedy,
  });
  const source = findSource(scene, named);
  if (!source) {
    const failed = failedSources(scene).find(({ location }) => location === named);
    if (failed) return drop(`its source could not be had: ${failed.reason}`);
    return drop(
      "the runtime has no copy of its source",
      () => "Run `cs-scientist snapshot URL|PATH`, quote from the file that it names, and give its id as the source.",
    );
  }
  const looked = lookUpQuote({ ...source, text: sourceText(scene, source) }, quote, scene.pathOf(source.text));
  if ("reason" in looked) return drop(looked.reason, looked.remedy);
  const [invented] = inventedReferences(scene, claim, [source]);
  if (invented)
    return drop(
      "it gives a reference that its source lacks",
      () => `Leave "${oneLine(invented, 100)}" out of the claim.`,
    );
  return { found: { claim, quote, kind, source: source.id, ...looked } };
}

export function quoteProblems(scene: ResearchScene, { claims }: Retrieved): string[] {
  return claims.flatMap((claim, at) => {
    const checked = checkClaim(scene, claim);
    if ("found" in checked || !checked.remedy) return [];
    return `claims[${at}] (${oneLine(claim.source, 100)}): ${checked.dropped.reason}. ${checked.remedy()}`;
  });
}
