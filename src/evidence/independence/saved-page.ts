import { readFileSync, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Parser } from "htmlparser2";
import { orNull } from "../../protocol/or-null.ts";
import type { SavedPage } from "../../protocol/source.ts";
import { decodeText, oneLine } from "../../protocol/text.ts";
import { wordsOf } from "./copies.ts";

/** What Chrome, SingleFile and HTTrack leave in a page that they save. */
const SAVED_FROM = /(?:saved from url=\(\d+\)|saved with SingleFile\s+url: |^\s*Mirrored from )(\S+)/i;
const HOMEWARD = /\b(?:home|top|start|index|contents|up)\b/i;
const INDEX = /(?:^|\/)index\.x?html?(?:#|$)/i;
/** A label made only of these names no site. */
const ANY_SITE = new Set(
  `a al back contents de der documentation du go home homepage index inicio logo main of pagina page principal retour
  accueil return site start startseite table the to top up volver website zur zuruck`.split(/\s+/),
);
const MOST_LINKS = 50;

/** Reads a local HTML file for signs of the site or manual that it was part of. */
export function savedPage(root: string, file: string): SavedPage {
  const addresses: (string | undefined)[] = [];
  const names: string[] = [];
  const links = new Set<string>();
  const label = (text = ""): void => {
    const words = [...wordsOf(text)];
    if (words.length > 1 && words.some((word) => !ANY_SITE.has(word))) names.push(oneLine(text, 200));
  };
  new Parser({
    oncomment(text) {
      addresses.push(SAVED_FROM.exec(text)?.[1]?.replace(/^(?![a-z]+:)/i, "http://"));
    },
    onopentag(tag, { rel = "", href = "", accesskey, property, name = property, content = "", title }) {
      if (tag === "meta" && name === "og:url") addresses.push(content);
      if (tag === "meta" && /^(?:og:site_name|application-name)$/.test(name ?? "")) names.push(oneLine(content, 200));
      if (tag === "base" || (tag === "link" && /\bcanonical\b/i.test(rel))) addresses.push(href);
      if (tag !== "a" && tag !== "link") return;
      if (accesskey === "h" || /\bhome\b/i.test(rel)) label(title);
      const homeward = HOMEWARD.test(rel) || accesskey === "h" || accesskey === "u" || INDEX.test(href);
      if (homeward || /\bstylesheet\b/i.test(rel)) links.add(href);
    },
  }).end(decodeText(readFileSync(file)));
  const files = [...links].slice(0, MOST_LINKS).flatMap((href) => fileAt(href, file) ?? []);
  return {
    from: addresses.find((address) => address && /^https?:\/\//i.test(address) && URL.canParse(address)) ?? null,
    names: [...new Set(names)].filter(Boolean).slice(0, MOST_LINKS),
    files: [...new Set(files)].map((path) => relative(root, path).replaceAll(sep, "/")),
  };
}

/** It must be there: unrelated pages that were saved into one folder may each ask for a style.css. */
function fileAt(href: string, page: string): string | null {
  if (/^\s*(?:[a-z][a-z\d+.-]*:|[/\\])/i.test(href)) return null;
  const path = orNull(() => fileURLToPath(new URL(href, pathToFileURL(page))));
  return path && orNull(() => statSync(path))?.isFile() ? path : null;
}
