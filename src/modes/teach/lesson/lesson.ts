import type { Course, Exercise, Explanation, SourceText } from "../course/index.ts";

export type Render = (template: string, data: object) => string;

export interface Attempt {
  exercise: string;
  answer: string;
  /** Null until it is graded. */
  passed: boolean | null;
  feedback: string;
}

export interface Lesson extends Course {
  topic: string;
  objective: string;
  sources: SourceText[];
  /** By unit; null or missing for one that has not been taught. */
  explanations: (Explanation | null | undefined)[];
  exercises: Exercise[];
  attempts: Attempt[];
  ended: boolean;
}

export type Outcome = "mastered" | "not yet" | "unverified";

export function outcomeOf({ exercises, attempts }: Pick<Lesson, "exercises" | "attempts">): Outcome {
  const graded = attempts.filter(({ passed }) => passed !== null);
  const inTier3 = graded.filter(({ exercise }) => exercises.some(({ id, tier }) => id === exercise && tier === 3));
  if (inTier3.some(({ passed }) => passed)) return "mastered";
  return graded.some(({ passed }) => !passed) ? "not yet" : "unverified";
}

export function mayShowKey({ ended, attempts }: Lesson, { id }: Exercise): boolean {
  return ended || attempts.some(({ exercise }) => exercise === id);
}
