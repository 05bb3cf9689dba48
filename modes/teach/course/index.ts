export { type Citation, citationOf, quoteProblems } from "./citations.ts";
export { conceptProblems, isMisconception, isOutside, taughtConcepts } from "./concepts.ts";
export { exerciseProblems, mostInTier3, newExerciseProblems, showsKey, TIERS } from "./exercises.ts";
export { mapProblems, needsOf, routeOf } from "./map.ts";
export { earlyMentions } from "./mentions.ts";
export { outlineOf, type Passage, pagesText, relevantPages } from "./pages.ts";
export * from "./schemas.ts";
export { explanationProblems, unitProblems } from "./units.ts";
