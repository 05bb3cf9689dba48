import { oneLine } from "../../../protocol/text.ts";

/** Text on one line that Markdown shows as it is. */
export function plain(text: string): string {
  return escaped(oneLine(text))
    .replace(/^[#>+=-]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

export function escaped(text: string): string {
  return text
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "")
    .replace(/[\\`*[\]~$|]|<(?![ =])|&(?=#?\w+;)|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu, "\\$&");
}

export function codeSpan(text: string): string {
  const fence = "`".repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const gap = fence.length > 1 ? " " : "";
  return fence + gap + oneLine(text) + gap + fence;
}

export function isWebAddress(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/** An address with nothing in it that could end a Markdown link or a BibTeX field. */
export function safeAddress(url: string): string {
  return url.replace(/[\s<>{}\\"`^|\p{Cc}]/gu, encodeURIComponent);
}

export function locationText(location: string): string {
  return isWebAddress(location) ? `<${safeAddress(location)}>` : codeSpan(location);
}
