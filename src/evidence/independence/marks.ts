import type { SavedPage } from "../../protocol/source.ts";
import { oneLine } from "../../protocol/text.ts";
import { wordsOf } from "./copies.ts";

/** Fewer, such as "Skip to content, Home, About, Blog, Contact", are shared by chance. */
const HEADER_WORDS = 12;
const EDGE_CHARACTERS = 600;
const COPYRIGHT = /(?:©|\bcopyright\b)(?:\s|©|\(c\))*[\d\s,–-]{4,}(\p{L}[^\n.|]{2,80})/iu;

/** What a page has in common with the others of its site, each worded as the reason to count two such pages once. */
export function siteMarks(text: string, saved: SavedPage | undefined): string[] {
  const header = [...wordsOf(text.slice(0, EDGE_CHARACTERS))].slice(0, HEADER_WORDS);
  const holder = COPYRIGHT.exec(text.slice(-EDGE_CHARACTERS))?.[1]?.replace(/\ball rights reserved.*/i, "");
  return [
    ...(saved?.names ?? []).map((name) => `both are pages of ${name}`),
    ...(saved?.files ?? []).map((path) => `both pages link to ${path} for their style or their home`),
    ...(header.length === HEADER_WORDS ? [`both pages start with "${header.join(" ")}"`] : []),
    ...(holder?.trim() ? [`both pages end with the copyright of ${oneLine(holder)}`] : []),
  ];
}
