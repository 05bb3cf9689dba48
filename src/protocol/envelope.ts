import type { Reading } from "./reading.ts";

export type Payload = Record<string, string>;

export function dispatchEnvelope(role: string, payload: Payload): string {
  const fields = Object.entries(payload).map(
    ([key, value]) => `${key}:${value.includes("\n") ? "\n" : " "}${value.trimEnd()}`,
  );
  return `[DISPATCH → ${role}]\n---\n${fields.join("\n")}\n---\n`;
}

/**
 * The fields of a reply. Fences, bold or heading keys and a missing envelope are forgiven. A key given twice is not:
 * either could be the one meant.
 */
export function readEnvelope<Key extends string>(reply: string, keys: readonly Key[]): Reading<Record<Key, string>> {
  const lines = reply.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
  const opening = lines.findIndex((line) => /^[\s*#`]*\[RETURN\b/i.test(line));
  const heading = keyPattern(keys);
  const fields = new Map<string, string[]>();
  let current: string[] | undefined;
  for (const line of lines.slice(opening + 1)) {
    if (/^\s*(```|~~~)/.test(line)) continue;
    if (/^\s*-{3,}\s*$/.test(line)) {
      current = undefined;
      continue;
    }
    const [, name, rest] = heading.exec(line) ?? [];
    if (name === undefined) {
      current?.push(line);
      continue;
    }
    const key = name.toUpperCase();
    if (fields.has(key)) return { problems: [`${key} appears twice; give each field once`] };
    current = [rest ?? ""];
    fields.set(key, current);
  }
  const entries = keys.map((key) => [key, fields.get(key)?.join("\n").trim() ?? ""]);
  return { value: Object.fromEntries(entries) as Record<Key, string> };
}

/** Matches a line that opens a field, and captures its key and the rest of the line. */
export function keyPattern(keys: readonly string[]): RegExp {
  return new RegExp(
    `^ {0,3}(?:#{1,6} )?[*_]{0,2}(${keys.join("|")})[*_]{0,2}(?: ?[:：](?:\\*\\*|__)?(.*)|\\s*)$`,
    "is",
  );
}

/** Reads a reply in which every field must say something. */
export function readFullEnvelope<Key extends string>(
  reply: string,
  keys: readonly Key[],
): Reading<Record<Key, string>> {
  const fields = readEnvelope(reply, keys);
  if ("problems" in fields) return fields;
  const problems = keys.filter((key) => !fields.value[key]).map((key) => `${key} is missing or empty`);
  return problems.length > 0 ? { problems } : fields;
}

/** An indented bullet is a detail of the entry above, unless it opens as a failure or a criterion's answer does. */
const INDENTED_ENTRY =
  /^\s+(?:(?:[-*•+]|\d+[.)])\s+)?(?=[*`]*(?:\[(?:method|domain)\]|C\d+(?: ?\([^)]*\))?[ *`:：–—-]+(?:met|unmet|not met)\b))/i;

const NOTHING = /^(?:none(?: found| identified)?|n\/a|no failures|empty|[-–—])?[\s*_.)\]]*$/i;

/** The entries of a list field; a lone "none" is an empty list. */
export function listItems(field: string): string[] {
  const items: string[] = [];
  for (const line of field.split("\n").filter((text) => text.trim())) {
    const marker = /^ ?(?:[-*•+]|\d+[.)])\s+/.exec(line) ?? INDENTED_ENTRY.exec(line);
    const labelled = /^\**(?:\[(?:method|domain)\]|C\d+\b)/i.test(line);
    if (marker || labelled || items.length === 0) items.push(line.slice(marker?.[0].length ?? 0).trim());
    else items.push(`${items.pop()} ${line.trim()}`);
  }
  return items.filter((item) => !NOTHING.test(item.replace(/^[\s*_([]+/, "")));
}
