export { type Citation, citationOf, quoteProblems } from "./citations.ts";
export { conceptProblems, isMisconception, isOutside } from "./concepts.ts";
export { exerciseProblems, newExerciseProblems, showsKey, TIERS } from "./exercises.ts";
export { mapProblems, needsOf, routeOf } from "./map.ts";
export { earlyMentions } from "./mentions.ts";
export { outlineOf, type Passage, pagesText, relevantPages } from "./pages.ts";
export * from "./schemas.ts";
export { explanationProblems, unitProblems } from "./units.ts";
