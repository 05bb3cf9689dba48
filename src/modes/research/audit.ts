import type { Audit } from "../../engine/audit.ts";
import { sourcesOf, sourceText } from "../../engine/sources.ts";
import { containsQuote } from "../../evidence/quote.ts";
import { evidenceOf, type Memory } from "./memory.ts";

export const audit: Audit<Memory> = {
  check({ scene }, findings) {
    const texts = new Map(sourcesOf(scene).map((source) => [source.id, sourceText(scene, source)]));
    for (const { id, source, quote } of evidenceOf(scene)) {
      if (containsQuote(texts.get(source) ?? "", quote)) findings.checked("quotes");
      else findings.checked("quotes", `The quote of ${id} is not in the snapshot of ${source}.`);
    }
  },
};
