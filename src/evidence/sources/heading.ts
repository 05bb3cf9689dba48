import MarkdownIt, { type Token } from "markdown-it";

/** Markdown takes the `<T>` of `Vec<T>` for a tag. */
const TYPE_PARAMETER = /^<[A-Z]>$/;

/** The words of the first top-level heading, as a reader sees them: no badges, link targets, tags or emphasis. */
export function headingOf(markdown: string): string {
  const blocks = new MarkdownIt({ html: true }).parse(markdown.slice(0, 2 ** 16), {});
  const words = blocks.find((_, at) => blocks[at - 1]?.type === "heading_open" && blocks[at - 1]?.tag === "h1");
  return (words?.children ?? [])
    .map(textOf)
    .join("")
    .replace(/\{#[\w-]+\}\s*$/, "")
    .trim();
}

function textOf({ type, content }: Token): string {
  if (type === "text" || type === "code_inline" || TYPE_PARAMETER.test(content)) return content;
  return type === "softbreak" || /^<br/i.test(content) ? " " : "";
}
