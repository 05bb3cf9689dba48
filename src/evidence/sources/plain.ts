import { parse } from "yaml";
import { orNull } from "../../protocol/or-null.ts";
import { headingOf } from "../markdown-text.ts";
import type { Reading } from "./document.ts";
import { authorsFrom, doiFrom, titleFrom, yearFrom } from "./metadata.ts";

/** The text stays as written, markup included. Only Markdown has a place where it states its metadata. */
export function readPlain(text: string, format: "markdown" | "text"): Reading {
  const bare = { title: null, authors: [], year: null, doi: null, abstractOnly: false, pages: null, text };
  if (format === "text") return bare;
  const head = text.slice(0, 2 ** 16).trimStart();
  const front = head.match(/^---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s);
  const fields = readFields(front?.[1] ?? "");
  const authors = [fields.authors ?? fields.author]
    .flat()
    .map((author) => (author as { name?: unknown })?.name ?? author);
  return {
    ...bare,
    title: titleFrom(fields.title, headingOf(text.trimStart().slice(front?.[0].length ?? 0))),
    authors: authorsFrom(authors),
    year: yearFrom(fields.year, fields.date),
    doi: doiFrom(fields.doi),
  };
}

/** Empty when the block is not YAML: the document is still good to quote from. */
function readFields(frontMatter: string): Record<string, unknown> {
  const fields = Object.entries(orNull(() => parse(frontMatter, { schema: "failsafe", logLevel: "error" })) ?? {});
  return Object.fromEntries(fields.map(([name, value]) => [name.toLowerCase(), value]));
}
