import { parse } from "yaml";

/** Empty when the block is not YAML: the document is still good to quote from. */
export function readFrontMatter(text: string): Record<string, unknown> {
  try {
    const fields = Object.entries(parse(text, { schema: "failsafe", logLevel: "error" }) ?? {});
    return Object.fromEntries(fields.map(([name, value]) => [name.toLowerCase(), value]));
  } catch {
    return {};
  }
}
