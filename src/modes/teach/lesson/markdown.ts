import { oneLine } from "../../../protocol/text.ts";

const MARKUP = /[\\`*[\]~$|#]|<(?![ =])|&(?=#?\w+;)|(?<![\p{L}\d])_|_(?![\p{L}\d])/gu;
const UNSEEN = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text on one line that Markdown shows as it is. */
export function inline(text: string): string {
  return oneLine(text)
    .replace(UNSEEN, "")
    .replace(MARKUP, "\\$&")
    .replace(/^[>+=-]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** Text that keeps its lines. Where indentation may carry meaning, as in code, the paragraph is fenced. */
export function prose(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .split(/\n\s*\n/)
    .map((part) => (/^[ \t]+\S/m.test(part) ? fenced(part) : part.trim().split("\n").map(inline).join("\\\n")))
    .join("\n\n");
}

export function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2) + 1);
  return `${fence}text\n${text.replace(UNSEEN, "")}\n${fence}`;
}
