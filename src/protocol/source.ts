export type SourceFormat = "html" | "pdf" | "markdown" | "text";

/** A document as the runtime read it. Quotes are checked against `text`, and the rest is what the document states. */
export interface Snapshot {
  /** The URL or path that was asked for. */
  location: string;
  /** Where the redirects ended; null for a local file. */
  finalUrl: string | null;
  format: SourceFormat;
  /** The file's name or the URL when the document states no title. */
  title: string;
  authors: string[];
  year: number | null;
  doi: string | null;
  abstractOnly: boolean;
  pages: number | null;
  /** Wrapped for line-based tools. Each page of a PDF starts with a line "[[page N]]". */
  text: string;
}
