import { isWebAddress, oneLine, type Source, safeAddress } from "cs-scientist/mode";
import { quotedSources, type ResearchRecord } from "../record.ts";

// BibTeX counts braces even after a backslash, and some readers start an entry at any @.
const COMMANDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "{": "\\textbraceleft{}",
  "}": "\\textbraceright{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "@": "{@}",
};

/** Keys are the ids that report.md uses. */
export function referencesBib(record: ResearchRecord): string {
  return quotedSources(record)
    .map((source) => entry(source, record.date))
    .join("\n");
}

function entry({ id, title, authors, year, doi, location, abstractOnly }: Source, date: string): string {
  const web = isWebAddress(location);
  const fields = {
    title: `{${tex(title || location)}}`,
    author: authors.map(author).join(" and "),
    year,
    doi: doi && safeAddress(doi),
    url: web && safeAddress(location),
    urldate: web && date,
    howpublished: !web && `Local file ${tex(location)}`,
    note: abstractOnly && "Only the abstract was read",
  };
  const lines = Object.entries(fields).flatMap(([name, value]) => (value ? [`  ${name} = {${value}},\n`] : []));
  return `@misc{${id},\n${lines.join("")}}\n`;
}

/** Braces keep a body's name from being split into several people. */
function author(name: string): string {
  return /\sand\s|,.*,/i.test(oneLine(name)) ? `{${tex(name)}}` : tex(name);
}

function tex(text: string): string {
  return oneLine(text).replace(/[\\{}~^<>@&%$#_]/g, (char) => COMMANDS[char] ?? `\\${char}`);
}
