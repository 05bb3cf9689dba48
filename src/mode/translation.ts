// A page's fixed words, which an agent that writes in another language translates in its result.
import * as z from "zod";
import { inline, plain } from "../protocol/markdown.ts";
import { oneLine } from "../protocol/text.ts";
import { optionalText } from "./fields.ts";

const WHEN = "Only for a page that is not in English, a translation of";

export interface Translation {
  headings?: Record<string, string | null | undefined> | null;
  notice?: string | null;
}

export interface PageWords<Key extends string> {
  /** For the schema of the result. */
  fields: { [Field in keyof Translation]-?: z.ZodOptional<z.ZodType<Translation[Field]>> };
  /** The words for the page, as Markdown. */
  of(result: Translation): { headings: Record<Key, string>; notice: string };
}

/**
 * `notice` says what code did and did not check, and the headings in `verdicts` are code's own findings. Their English
 * stays beside a translation, since code cannot tell what that claims.
 */
export function pageWords<Key extends string>(
  notice: string,
  headings: Record<Key, string>,
  verdicts: readonly string[] = [],
): PageWords<Key> {
  const english = Object.entries<string>(headings);
  const each = english.map(([key, text]) => `${key} (${text})`).join(", ");
  return {
    fields: {
      headings: z.record(z.string(), z.string().nullish()).nullish().describe(`${WHEN} each: ${each}`),
      notice: optionalText().describe(`${WHEN} its note: ${notice}`),
    },
    of(result) {
      const shown = english.map(([key, text]) => {
        const own = result.headings?.[key]?.trim() || text;
        return [key, plain(own !== text && verdicts.includes(key) ? `${own} / ${text}` : own)];
      });
      const note = oneLine(result.notice ?? "");
      const translated = note && note !== notice ? `> ${inline(note)} (the model's translation)\n>\n` : "";
      return { headings: Object.fromEntries(shown), notice: `${translated}> ${notice}` };
    },
  };
}
