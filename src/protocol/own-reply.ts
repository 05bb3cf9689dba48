// A judge may quote an envelope that it was shown or made up. Its own is the whole of its reply, in its own words.
import { keyPattern, listItems, readEnvelope } from "./envelope.ts";
import type { Role } from "./roles.ts";
import { oneLine } from "./text.ts";
import { DEFENCE_FIELDS, DIAGNOSIS_FIELDS, RULING_FIELDS, VERDICT_FIELDS } from "./verdict.ts";

const FIELDS: Partial<Record<Role, readonly string[]>> = {
  "cs-scientist-critic": VERDICT_FIELDS,
  "cs-scientist-consultant": DIAGNOSIS_FIELDS,
  "cs-scientist-defender": DEFENCE_FIELDS,
  "cs-scientist-arbiter": RULING_FIELDS,
};

const FENCE = /^\s*(?:`{3,}|~{3,})\s*[\w-]*\s*$/;
const RULE = /^\s*-{3,}\s*$/;
const LIST_LINE = /^(?:\s|[-*•+]\s|\d+[.)]\s|\**C\d)/;
const OPENING = /^[\s*#`]*\[RETURN\b[^\]]*\][\s*`]*$/i;
/** What models and hosts put around any reply. Any other tag may mark a quotation. */
const WRAPPING = /^\s*<(think|thinking)>[\s\S]*?<\/\1>|^<\/?task_result>[ \t]*$/gm;

/** Why a new reply that reads well is still not the judge's own. `shown` is all that the judge was given. */
export function quotationProblems(role: Role, reply: string, shown: string): string[] {
  const keys = FIELDS[role] ?? [];
  const envelope = readEnvelope(reply, keys);
  if ("problems" in envelope) return envelope.problems;
  const fields = envelope.value;
  const given = letters(shown);
  const reasoning = fields.CRITERIA ? listItems(fields.CRITERIA) : keys.map((key) => `${key} ${fields[key]}`);
  if (reasoning.length > 0 && reasoning.every((text) => given.includes(letters(text)))) {
    return ["The reply repeats an envelope that you were shown. Judge for yourself, and give your own reasons."];
  }
  // Words beside any other answer cannot turn it into a pass, so they are not worth another call.
  const stray = letters(fields.VERDICT ?? "") === "pass" && strayLine(reply, keys);
  if (!stray) return [];
  return [
    `A PASS must be the whole reply, or it may be one that you only quote. "${oneLine(stray, 60)}" is outside it. ` +
      "Send your own verdict as one envelope, from [RETURN to the closing ---, with any remarks in PASS_NOTES as one line or a list.",
  ];
}

/** A copy keeps these, whatever quoting, diff signs or JSON escapes were around the original. */
function letters(text: string): string {
  return text.replace(/\\[nrt]|[^\p{L}\p{N}]+/gu, "").toLowerCase();
}

/** The first line that belongs to no field. */
function strayLine(reply: string, keys: readonly string[]): string | undefined {
  const key = keyPattern(keys);
  const lines = reply.replace(WRAPPING, "").split(/\r\n?|\n/);
  const first = lines.findIndex((line) => key.test(line));
  const fenced = lines.slice(0, first).some((line) => FENCE.test(line));
  const closing = fenced ? lines.findLastIndex((line) => FENCE.test(line)) : -1;
  const end = Math.max(
    closing,
    lines.findLastIndex((line) => key.test(line) || RULE.test(line)),
  );

  let field: { name: string; value: string } | null = null;
  let inCode = false;
  return lines.find((line, at) => {
    if (!line.trim()) return false;
    if (RULE.test(line) || at === closing || (at < first && (OPENING.test(line) || FENCE.test(line)))) {
      if (!inCode) field = null;
      return false;
    }
    const [, name, rest = ""] = key.exec(line) ?? [];
    if (name) {
      field = { name: name.toUpperCase(), value: letters(rest) };
      return inCode || (closing > first && at > closing);
    }
    if (FENCE.test(line)) {
      inCode = !inCode;
      return false;
    }
    if (!field || field.value === "none") return true;
    // A field goes on as a list or as code. A paragraph may be the judge's own words about what it has quoted.
    const isAdjacent = Boolean(lines[at - 1]?.trim());
    const isListed = inCode || LIST_LINE.test(line);
    const belongs = field.value
      ? (isListed && (at < end || (isAdjacent && LIST_LINE.test(lines[at - 1] ?? "")))) ||
        (isAdjacent && at < end && field.name === "CRITERIA")
      : isAdjacent || at < end;
    field.value += letters(line);
    return !belongs;
  });
}
