export { cardsTsv } from "./cards.ts";
export { lessonText } from "./document.ts";
export type { Attempt, Lesson, Results, SetExercise } from "./lesson.ts";
export { type Mastery, masteryOf, outcomeOf, outcomeText } from "./mastery.ts";
export { referenceText, unitText } from "./unit.ts";
