import * as z from "zod/mini";
import { plain } from "../../protocol/markdown.ts";
import { described } from "../../protocol/schema.ts";

type Given = Record<string, string | null | undefined> | null | undefined;

/** The field in which a draft translates a page's fixed words. */
export function headingsField(english: Record<string, string>): z.ZodMiniType<Given> {
  return described(
    z.nullish(z.record(z.string(), z.nullish(z.string()))),
    `Only for a page that is not in English, a translation of each: ${Object.entries(english)
      .map(([key, text]) => `${key} (${text})`)
      .join(", ")}`,
  );
}

/** A word in `verdicts` is code's own finding, so its English stays beside a translation that code cannot check. */
export function headingsOf<Key extends string>(
  english: Record<Key, string>,
  given: Given,
  verdicts: readonly string[] = [],
): Record<Key, string> {
  const entries = Object.entries<string>(english).map(([key, text]) => {
    const own = given?.[key]?.trim() || text;
    return [key, plain(own !== text && verdicts.includes(key) ? `${own} / ${text}` : own)];
  });
  return Object.fromEntries(entries);
}
