import { type Goal, PRIORITIES } from "./records.ts";
import { oneLine } from "./text.ts";

export type GoalLine = Pick<Goal, "text" | "status"> & Partial<Goal>;

const FIELD = /^(phase|closed_at|result|blocked_by|unblocks_when):\s*(.*)$/i;

/** A goal's words as goals.md can hold them: the bar parts its fields. */
export function goalText(text: string): string {
  return oneLine(text.replaceAll("|", "/"));
}

/** The goals in a goals.md that a person may have edited. A plain bullet counts as an open goal. */
export function readGoalLines(markdown: string): GoalLine[] {
  const goals: GoalLine[] = [];
  let inPrimary = false;
  for (const line of markdown.split("\n").map((text) => oneLine(text))) {
    if (line.startsWith("#")) inPrimary = /primary goal/i.test(line);
    const [, mark, body] = /^(?:[-*+•]|\d+[.)])(?: ?\[ ?([xX!✓✔✅]?)\uFE0F? ?\] ?| )(.+)$/u.exec(line) ?? [];
    if (inPrimary || !body) continue;
    const parts = body.split("|").map((part) => part.trim());
    const priority =
      parts.length > 1 && !/^(?:closed_at|blocked_by):/i.test(parts[1] ?? "")
        ? PRIORITIES.find((name) => name === parts[0]?.toUpperCase())
        : undefined;
    // The first part is the goal, even if it begins like a field.
    const [first = "", ...rest] = parts.slice(priority ? 1 : 0);
    const fields = new Map(rest.map((part) => FIELD.exec(part)).map((hit) => [hit?.[1]?.toLowerCase(), hit?.[2]]));
    const text = goalText([first, ...rest.filter((part) => !FIELD.test(part))].join(" / "));
    if (!text) continue;
    goals.push({
      text,
      priority,
      status: mark === "!" ? "blocked" : mark?.trim() ? "completed" : "active",
      phase: fields.get("phase"),
      detail: fields.get("result") ?? fields.get("blocked_by"),
      when: fields.get("closed_at") ?? fields.get("unblocks_when"),
    });
  }
  return goals;
}
