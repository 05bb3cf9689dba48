import type { Course, Exercise, Explanation, SourceText } from "../course/index.ts";

export type Render = (template: string, data: object) => string;

export interface Attempt {
  exercise: string;
  answer: string;
  /** Null until it is graded. */
  passed: boolean | null;
  feedback: string;
}

export interface SetExercise extends Exercise {
  /** What was taught again, for one that follows a wrong answer. */
  reteaching?: string;
  /** It failed its review, and the student went on with it. */
  overridden?: boolean;
}

export interface Results {
  exercises: SetExercise[];
  attempts: Attempt[];
  /** The ids of the exercises that the student left out. */
  skipped: string[];
}

export interface Lesson extends Course, Results {
  topic: string;
  objective: string;
  sources: SourceText[];
  /** By unit; null or missing for one that has not been taught. */
  explanations: (Explanation | null | undefined)[];
  /** What else the outcome line admits, such as an override. */
  caveats: string[];
}
