import type { Reading } from "./document.ts";
import { authorsFrom, doiFrom, titleFrom, yearFrom } from "./metadata.ts";

interface Properties {
  info: object;
  metadata: { get(name: string): unknown } | null;
}

// What programs put there when the author gave no title.
const PLACEHOLDER = /^(?:untitled\b|microsoft (?:word|powerpoint) - )|\.(?:docx?|dvi|tex|indd|pdf|ps|odt)$/i;

/** The creation date is left out: it tells when the file was made, which may be decades after the work. */
export function pdfMetadata(
  properties: Properties | null,
  firstPage: string,
): Pick<Reading, "title" | "authors" | "year" | "doi"> {
  const info = (properties?.info ?? {}) as Record<string, unknown>;
  const xmp = (name: string): unknown => properties?.metadata?.get(name);
  // A DOI or a year after this heading belongs to another work.
  const front = firstPage.split(/^(?:\d+\.? *)?(?:references|bibliography)$/im, 1)[0] ?? "";
  const only = (pattern: RegExp): string | null => {
    const found = new Set([...front.matchAll(pattern)].map((match) => match[1]));
    return found.size === 1 ? ([...found][0] ?? null) : null;
  };
  const creators = authorsFrom(xmp("dc:creator"));
  return {
    title: titleFrom(...[xmp("dc:title"), info.Title].filter((title) => !PLACEHOLDER.test(String(title).trim()))),
    authors: creators.length > 0 ? creators : authorsFrom(info.Author),
    year: yearFrom(
      xmp("prism:publicationdate"),
      xmp("prism:coverdate"),
      only(/(?:©|copyright(?: \(c\))?) ?(\d{4})(?!\d| ?[-–,] ?\d)/gi),
    ),
    doi: doiFrom(
      xmp("prism:doi"),
      xmp("pdfx:doi"),
      xmp("dc:identifier"),
      only(/^(?:doi:? ?|https?:\/\/(?:dx\.)?doi\.org\/)(10\.\S+)/gim),
    ),
  };
}
