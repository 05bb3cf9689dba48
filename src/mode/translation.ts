// A page's fixed words, which an agent that writes in another language translates in its result.
import * as z from "zod";
import { inline, plain } from "../protocol/markdown.ts";
import { oneLine } from "../protocol/text.ts";
import { optionalText } from "./fields.ts";

type Headings = Record<string, string | null | undefined> | null | undefined;

export function headingsField(english: Record<string, string>): z.ZodType<Headings> {
  const each = Object.entries(english).map(([key, text]) => `${key} (${text})`);
  return z
    .record(z.string(), z.string().nullish())
    .nullish()
    .describe(`Only for a page that is not in English, a translation of each: ${each.join(", ")}`);
}

/** A word in `verdicts` is code's own finding, so its English stays beside a translation that code cannot check. */
export function headingsOf<Key extends string>(
  english: Record<Key, string>,
  given: Headings,
  verdicts: readonly string[] = [],
): Record<Key, string> {
  const entries = Object.entries<string>(english).map(([key, text]) => {
    const own = given?.[key]?.trim() || text;
    return [key, plain(own !== text && verdicts.includes(key) ? `${own} / ${text}` : own)];
  });
  return Object.fromEntries(entries);
}

/** The field for the note on what code did and did not check. */
export function noticeField(english: string): ReturnType<typeof optionalText> {
  return optionalText().describe(`Only for a page that is not in English, a translation of its note: ${english}`);
}

/** The English always stays, since code cannot tell what a translation claims. */
export function noticeOf(english: string, translation: string | null | undefined): string {
  const translated = oneLine(translation ?? "");
  return translated && translated !== english
    ? `> ${inline(translated)} (the model's translation)\n>\n> ${english}`
    : `> ${english}`;
}
