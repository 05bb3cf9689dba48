export { cardsTsv } from "./cards.ts";
export { lessonText } from "./document.ts";
export { type Attempt, type Lesson, type Outcome, outcomeOf } from "./lesson.ts";
export { referenceText, unitText } from "./unit.ts";
