import { type Mastery, masteryOf } from "cs-scientist/evidence";
import { type Changes, type Context, keepJson, kept, type Stored } from "cs-scientist/mode";
import {
  type Course,
  type Explanation,
  type SourceText,
  type Tier,
  taughtConcepts,
  type Unit,
} from "./course/index.ts";
import type { Results, SetExercise } from "./lesson/lesson.ts";
import type { Plan } from "./results.ts";

export const TUTOR = "cs-scientist-teach";

interface Practice extends Results {
  /** The exercises graded last, until the student has moved on from their feedback. */
  news: string[];
  /** The prompts that the student met before going back. They may have seen the keys, or asked the tutor. */
  retired: string[];
}

export interface State {
  /** Everything said at intake, the topic first. */
  interview: Stored<{ who: "student" | "tutor"; text: string }[]> | null;
  plan: Stored<Plan> | null;
  /** The names of the prerequisites that may be taught from outside the sources. */
  allowed: Stored<string[]> | null;
  units: Stored<Unit[]> | null;
  explanations: Stored<Explanation[]> | null;
  /** The student's words that wait for a reply. */
  said: Stored<string> | null;
  talk: Stored<{ student: string; tutor: string }[]> | null;
  /** Exercises that wait for GATE_3_TEACH. */
  draft: Stored<SetExercise[]> | null;
  practice: Stored<Practice> | null;
  /** A topic that came as a file is the source, if there is no other. */
  topicFile: string | null;
  failuresSeen: number;
  /** The last answer about sources gave none. */
  unclear: boolean;
  /** The student refused anything from outside the sources. */
  sourcesOnly: boolean;
  /** Counts from 0. */
  unit: number;
  skippedUnits: number[];
  tier: Tier;
  /** How often this tier has been graded. */
  rounds: number;
}

export type TeachContext = Context<State>;

export const STATE: State = {
  interview: null,
  plan: null,
  allowed: null,
  units: null,
  explanations: null,
  said: null,
  talk: null,
  draft: null,
  practice: null,
  topicFile: null,
  failuresSeen: 0,
  unclear: false,
  sourcesOnly: false,
  unit: 0,
  skippedUnits: [],
  tier: 1,
  rounds: 0,
};

export function listed<Item>(ctx: TeachContext, file: Stored<Item[]> | null): Item[] {
  return file ? ctx.json(file) : [];
}

export function quotesProof(key: "plan" | "explanations"): Changes<State> {
  return ({ state }) => ({ proofs: [{ kind: "quotes", file: kept(state[key]) }] });
}

export function practiceOf({ state, json }: TeachContext): Practice {
  return {
    exercises: [],
    attempts: [],
    skipped: [],
    news: [],
    retired: [],
    ...(state.practice && json(state.practice)),
  };
}

export function changePractice(change: Partial<Practice>): Changes<State> {
  return (ctx) => ({ state: { practice: keepJson("practice", { ...practiceOf(ctx), ...change }) } });
}

export function courseOf({ state, json }: TeachContext): Course {
  const { concepts, map } = json(state.plan);
  return { concepts, map, units: json(state.units) };
}

export function masteryNow(ctx: TeachContext): Mastery[] {
  return masteryOf(taughtConcepts(courseOf(ctx)), practiceOf(ctx));
}

export function textsOf(ctx: TeachContext): SourceText[] {
  return ctx.sources().map((source) => ({ id: source.id, title: source.title, text: ctx.sourceText(source) }));
}

export function isQuick({ session }: TeachContext): boolean {
  return session.settings.depth === "quick";
}
