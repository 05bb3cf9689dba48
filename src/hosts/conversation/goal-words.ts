import type { GoalChange } from "../../engine/goals.ts";
import { badInput } from "../../protocol/fault.ts";
import { PRIORITIES } from "../../protocol/records.ts";

const USAGE =
  "Type /cs-scientist goal add TEXT [--priority HIGH|MEDIUM|LOW], goal done TEXT, " +
  "or goal block TEXT [--reason TEXT] [--until TEXT].";

/** Reads what follows `/cs-scientist goal`. No shell stands between, so values need no quotes. */
export function parseGoalWords(words: string): GoalChange {
  const [head = "", ...flags] = words.split(/\s--(priority|reason|until)[\s=]/);
  const [, verb, text] = /^\s*(add|done|block)\s+(\S.*)$/s.exec(head) ?? [];
  if (!verb || !text) throw badInput(USAGE);
  const value = (name: string): string | undefined => {
    const at = flags.findIndex((word, index) => index % 2 === 0 && word === name);
    return at < 0 ? undefined : unquote(flags[at + 1] ?? "");
  };
  const level = value("priority")?.toUpperCase();
  const priority = PRIORITIES.find((known) => known === level);
  if (level !== undefined && !priority) throw badInput(USAGE);
  return {
    verb: verb as GoalChange["verb"],
    text: unquote(text),
    priority,
    reason: value("reason"),
    until: value("until"),
  };
}

function unquote(text: string): string {
  return text.trim().replace(/^"([^"]*)"$/, "$1");
}
