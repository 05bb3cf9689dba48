import { badInput, refused } from "../protocol/fault.ts";
import { type GoalLine, goalText } from "../protocol/goals-file.ts";
import type { Goal, Priority } from "../protocol/records.ts";
import type { Turn } from "./turn.ts";

export interface GoalChange {
  verb: "add" | "done" | "block";
  /** A new goal's words, or enough of an existing one's to tell it from the rest. */
  text: string;
  priority?: Priority;
  /** The result when done; the obstacle when blocked. */
  reason?: string;
  until?: string;
}

const STATUS_OF = { add: "active", done: "completed", block: "blocked" } as const;

export function setGoal(turn: Turn, line: GoalLine): Goal {
  const { phase, goals } = turn.state;
  const known = goals.find(({ text }) => text === line.text);
  const [detail, when] = {
    active: ["", ""],
    completed: [line.detail || "Marked done by the user.", line.when || phase],
    blocked: [line.detail || "the user", line.when || "the user says so"],
  }[line.status];
  const goal: Goal = {
    text: line.text,
    priority: line.priority ?? known?.priority ?? "MEDIUM",
    phase: line.phase || known?.phase || phase,
    status: line.status,
    detail: goalText(detail ?? ""),
    when: goalText(when ?? ""),
  };
  turn.emit({ type: "goal_changed", goal });
  return goal;
}

export function setPhaseGoal(turn: Turn, status: Goal["status"], detail?: string, when?: string): void {
  const text = turn.state.phaseGoal;
  if (text) setGoal(turn, { text, status, detail, when, priority: "HIGH" });
}

export function changeGoal(turn: Turn, change: GoalChange): string {
  const words = goalText(change.text);
  if (!words) throw badInput(`The goal is empty. Use: cs-scientist goal ${change.verb} "TEXT"`);
  const text = change.verb === "add" ? words : findGoal(turn, words).text;
  const { priority, reason: detail, until: when } = change;
  const goal = setGoal(turn, { text, status: STATUS_OF[change.verb], priority, detail, when });
  turn.log("goal_update", `The user marked a goal ${goal.status}.`, goal.text, "user");
  return `Goal ${goal.status}: ${goal.text}`;
}

/** Takes in new, ticked and blocked lines. One that is gone or unticked may only be an editor's old buffer. */
export function takeInGoals(turn: Turn, lines: GoalLine[]): void {
  const known = new Map(turn.state.goals.map((goal) => [goal.text, goal]));
  for (const line of lines) {
    const goal = known.get(line.text);
    const moved = line.status !== "active" && line.status !== goal?.status && goal?.status !== "completed";
    const reranked = line.priority !== undefined && line.priority !== goal?.priority && goal?.status === "active";
    if (goal && !moved && !reranked) continue;
    known.set(line.text, setGoal(turn, line));
    turn.log("goal_update", `The user marked a goal ${line.status} in goals.md.`, line.text, "user");
  }
}

function findGoal(turn: Turn, words: string): Goal {
  const open = turn.state.goals.filter(({ status }) => status !== "completed");
  const exact = open.find(({ text }) => text === words);
  const near = open.filter(({ text }) => text.toLowerCase().includes(words.toLowerCase()));
  const goal = exact ?? (near.length === 1 ? near[0] : undefined);
  if (goal) return goal;
  const choices = (near.length > 0 ? near : open).map(({ text }) => `\n  ${text}`).join("");
  const cause = near.length > 0 ? "Several open goals match" : "No open goal matches";
  throw refused(`${cause} "${words}". Give the words of one of these:${choices || " (none is open)"}`);
}
