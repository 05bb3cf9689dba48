import { jsonFiles } from "../../engine/memory.ts";
import { sourcesOf, sourceText } from "../../engine/sources.ts";
import type { Scene, Turn } from "../../engine/turn.ts";
import type { Ref } from "../../protocol/action.ts";
import type { Course, Explanation, SourceText, Tier, Unit } from "./course/index.ts";
import type { Results, SetExercise } from "./lesson/index.ts";
import type { Plan } from "./results.ts";

export const ROLE = "cs-scientist-teach";

export interface Practice extends Results {
  /** The exercises graded last, until the student has moved on from their feedback. */
  news: string[];
  /** The prompts that the student met before going back. They may have seen the keys, or asked the tutor. */
  retired?: string[];
}

export interface Exchange {
  student: string;
  tutor: string;
}

/** What each stored file holds. */
interface Kept {
  /** Everything said at intake, the topic first. */
  interview: { who: "student" | "tutor"; text: string }[];
  plan: Plan;
  /** The names of the prerequisites that may be taught from outside the sources. */
  allowed: string[];
  units: Unit[];
  explanations: Explanation[];
  /** The student's words that wait for a reply. */
  said: string;
  talk: Exchange[];
  /** Exercises that wait for GATE_3_TEACH. */
  draft: SetExercise[];
  practice: Practice;
}

export type Memory = { [Key in keyof Kept]: Ref | null } & {
  request?: Ref;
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
};

export type TeachScene = Scene<Memory>;
export type TeachTurn = Turn<Memory>;

export const { stored, keepJson } = jsonFiles<Kept>();

export function listed<Key extends "allowed" | "explanations" | "talk">(scene: TeachScene, key: Key): Kept[Key] {
  return scene.memory[key] ? stored(scene, key) : [];
}

export function practiceOf(scene: TeachScene): Practice {
  return scene.memory.practice ? stored(scene, "practice") : { exercises: [], attempts: [], skipped: [], news: [] };
}

export function changePractice(turn: TeachTurn, change: Partial<Practice>): void {
  keepJson(turn, "practice", { ...practiceOf(turn), ...change });
}

export function courseOf(scene: TeachScene): Course {
  const { concepts, map } = stored(scene, "plan");
  return { concepts, map, units: stored(scene, "units") };
}

export function textsOf(scene: TeachScene): SourceText[] {
  return sourcesOf(scene).map((source) => ({ id: source.id, title: source.title, text: sourceText(scene, source) }));
}
