import { type Source, sourcesOf, sourceText } from "../../engine/sources.ts";
import { strayQuotations } from "../../evidence/prose/quotations.ts";
import { strayReferences } from "../../evidence/prose/strays.ts";
import { oneLine } from "../../protocol/text.ts";
import { evidenceOf, type ResearchScene, userText } from "./memory.ts";

/**
 * The references in a worker's own words that neither the request nor `sources` hold. Whatever gets on record is printed,
 * and backs the report's prose in turn, so it is held to what no model wrote.
 */
export function inventedReferences(scene: ResearchScene, prose: string, sources: Source[]): string[] {
  if (strayReferences(prose, "").length === 0) return [];
  const held = sources.flatMap((source) => [
    ...[source.location, source.finalUrl, source.title, ...source.authors],
    source.doi && `${source.doi} https://doi.org/${source.doi}`,
    sourceText(scene, source),
  ]);
  const record = [userText(scene), ...held].join("\n");
  return strayReferences(prose, record).filter((stray) => !(stray.startsWith("[") && record.includes(stray)));
}

export function inventionProblems(scene: ResearchScene, texts: string[]): string[] {
  const evidence = evidenceOf(scene);
  const sources = sourcesOf(scene).filter(({ id }) => evidence.some(({ source }) => source === id));
  const quotable = [
    userText(scene),
    ...sources.map(({ title }) => title),
    ...evidence.flatMap(({ quote, context }) => [quote, context]),
  ];
  return texts.flatMap((text) => [
    ...inventedReferences(scene, text, sources).map(
      (stray) =>
        `"${oneLine(stray, 100)}" is a reference that no quoted source holds. Leave it out: ids do the citing.`,
    ),
    ...strayQuotations(text, quotable).map(
      (stray) => `"${oneLine(stray, 100)}" is in quotation marks but is no checked quote. Say it without them.`,
    ),
  ]);
}
