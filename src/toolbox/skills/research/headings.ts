import * as z from "zod/mini";
import { plain } from "../../../protocol/markdown.ts";
import { described } from "../../../protocol/schema.ts";

type Given = Record<string, string> | null | undefined;

/** The field in which a draft translates a page's fixed headings. */
export function headingsField(english: string[]): z.ZodMiniType<Given> {
  return described(
    z.nullish(z.record(z.string(), z.string().check(z.trim(), z.maxLength(60)))),
    `Unless the person wrote in English, these headings in their language, keyed by the English: ${english.join(", ")}`,
  );
}

export function headingsFrom(english: string[], given: Given): Record<string, string> {
  const translated = new Map(Object.entries(given ?? {}).map(([key, text]) => [key.toLowerCase(), text]));
  return Object.fromEntries(
    english.map((heading) => [heading, plain(translated.get(heading.toLowerCase()) || heading)]),
  );
}
