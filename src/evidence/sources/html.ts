import { compile, type FormatCallback } from "html-to-text";
import type { Reading } from "./document.ts";
import { metadataOf, readHead } from "./html-head.ts";
import { Unreadable } from "./unavailable.ts";

const SKIPPED = ["script", "style", "template", "title", "svg", "img", "nav", "select", "iframe", "annotation", "hr"];
const BLOCKS = [
  "blockquote",
  "table",
  "dl",
  "figure",
  "figcaption",
  "caption",
  "details",
  "summary",
  "address",
  "center",
  "noscript",
];
const ASKS_FOR_SCRIPTS =
  /\b(?:enable|turn on|activate|requires?|needs?|without)\b.{0,40}\b(?:javascript|js)\b|javascript.{0,30}\b(?:required|disabled|enabled)|checking your browser|^loading\b/is;

// Without a mark, 10<sup>3</sup> would read as 103.
const superscript: FormatCallback = (element, walk, builder) => {
  let first = element.children[0];
  while (first?.children?.length) first = first.children[0];
  if (/^\s*[-−+]?\d/.test(first?.data ?? "")) builder.addInline("^");
  walk(element.children, builder);
};

const cell: FormatCallback = (element, walk, builder) => {
  let before = (element as Sibling).prev;
  while (before && before.type !== "tag") before = before.prev;
  if (before) builder.addInline(" | ");
  walk(element.children, builder);
};

interface Sibling {
  type: string;
  prev?: Sibling | null;
}

const toText = compile({
  wordwrap: false,
  // The whole document, since browsers also show what stands outside <body>.
  baseElements: { selectors: [] },
  limits: { maxInputLength: Number.POSITIVE_INFINITY },
  formatters: { superscript, cell },
  selectors: [
    ...SKIPPED.map((selector) => ({ selector, format: "skip" })),
    ...BLOCKS.map((selector) => ({ selector, format: "block" })),
    ...["tr", "dt", "dd", "li"].map((selector) => ({
      selector,
      format: "block",
      options: { leadingLineBreaks: 1, trailingLineBreaks: 1 },
    })),
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: "td", format: "cell" },
    { selector: "th", format: "cell" },
    { selector: "sup", format: "superscript" },
    { selector: "a", format: "inline" },
  ],
});

export function readHtml(html: string): Reading {
  const head = readHead(html);
  const text = toText(html).trim();
  if (head.forwardsTo && text.length < 300)
    throw new Unreadable(`the page only forwards to ${head.forwardsTo}. Give that address.`);
  if (head.hasScript && (text.length < 20 || (text.length < 400 && ASKS_FOR_SCRIPTS.test(text))))
    throw new Unreadable(
      "the page needs JavaScript to show its text. Print it to PDF from a browser and give that file.",
    );
  if (!text) throw new Unreadable("the page has no text. Give another copy.");
  return { ...metadataOf(head, text), pages: null, text };
}
