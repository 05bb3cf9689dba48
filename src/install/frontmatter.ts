import { parse, stringify } from "yaml";
import { refused } from "../protocol/fault.ts";
import type { RenderedFile } from "./target.ts";

export interface Page {
  fields: { description: string; [key: string]: unknown };
  body: string;
}

export function parsePage(text: string, path: string): Page {
  const clean = text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const [, head = "", body = ""] = clean.match(/^---\n(.*?)\n---\n(.*)$/s) ?? [];
  let fields: Page["fields"] | null;
  try {
    fields = parse(head);
  } catch (error) {
    throw refused(`The frontmatter of ${path} is not YAML. Correct it and install again.\n${(error as Error).message}`);
  }
  if (typeof fields?.description !== "string") {
    throw refused(`${path} has no description in its frontmatter. Add one and install again.`);
  }
  return { fields, body: body.trim() };
}

export function pageFile(path: string, fields: Page["fields"], body: string): RenderedFile {
  return { path, content: `---\n${stringify(fields, { lineWidth: 0 })}---\n\n${body}\n` };
}
