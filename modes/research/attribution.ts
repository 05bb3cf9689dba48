import { strayQuotations, strayReferences } from "cs-scientist/evidence";
import { oneLine, type Source } from "cs-scientist/mode";
import { type Ctx, evidenceOf, userText } from "./state.ts";

/**
 * The references in a worker's own words that neither the request nor `sources` hold. Whatever gets on record is printed,
 * and backs the report's prose in turn, so it is held to what no model wrote.
 */
export function inventedReferences(ctx: Ctx, prose: string, sources: Source[]): string[] {
  if (strayReferences(prose, "").length === 0) return [];
  const held = sources.flatMap((source) => [
    ...[source.location, source.finalUrl, source.title, ...source.authors],
    source.doi && `${source.doi} https://doi.org/${source.doi}`,
    ctx.sourceText(source),
  ]);
  const record = [userText(ctx), ...held].join("\n");
  return strayReferences(prose, record).filter((stray) => !(stray.startsWith("[") && record.includes(stray)));
}

export function inventionProblems(ctx: Ctx, texts: string[]): string[] {
  const evidence = evidenceOf(ctx);
  const sources = ctx.sources().filter(({ id }) => evidence.some(({ source }) => source === id));
  const quotable = [
    userText(ctx),
    ...sources.map(({ title }) => title),
    ...evidence.flatMap(({ quote, context }) => [quote, context]),
  ];
  return texts.flatMap((text) => [
    ...inventedReferences(ctx, text, sources).map(
      (stray) =>
        `"${oneLine(stray, 100)}" is a reference that no quoted source holds. Leave it out: ids do the citing.`,
    ),
    ...strayQuotations(text, quotable).map(
      (stray) => `"${oneLine(stray, 100)}" is in quotation marks but is no checked quote. Say it without them.`,
    ),
  ]);
}
