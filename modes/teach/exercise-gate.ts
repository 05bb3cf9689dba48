import { type Choose, type Gate, kept } from "cs-scientist/mode";
import { taughtConcepts } from "./course/index.ts";
import { unanswered } from "./practice.ts";
import { FOCUS_BYTES, pagesShown, queryFor, studentShown, subject, taughtShown } from "./prompt-parts.ts";
import { talkShown } from "./reply.ts";
import { discretion, shownKeyProblems } from "./shown-keys.ts";
import { changePractice, courseOf, practiceOf, type State, type TeachContext } from "./state.ts";

export const GATE = "GATE_3_TEACH";

const APPLIES = "The Tier 2 exercises test the objective.";
const TRANSFERS =
  "No Tier 3 exercise can be done from memory: each sets a scenario that is in neither the lesson's nor the sources' examples, and can be solved with what was taught.";
const TESTS =
  "Each Tier 3 exercise needs every concept listed after its `Tests`: without any one of them, a student could not give an answer that its key passes. A pass will be called mastery of each.";
const RETESTS =
  "Each exercise tests what the one that it replaces tested, and the text read before it solves none that is still to come.";
const KEYS = "Every key is right, and no exercise's text gives its answer away. Work each one out yourself.";

export const exerciseReview = review([APPLIES, TRANSFERS, TESTS]);
export const reteachReview = review([RETESTS]);
/** Mastery rests on Tier 3, so a new exercise there is judged as the first ones were. */
export const transferReview = review([TRANSFERS, TESTS]);

/** Follows a review. No exercise reaches the student in any other way. */
export const setExercises: Choose<State, "set" | "shown"> = {
  route(ctx) {
    const draft = ctx.json(ctx.state.draft);
    const shown = shownKeyProblems(ctx, draft);
    if (shown.length > 0) return [{ note: { title: "Exercises to replace", text: shown.join("\n") } }, "shown"];
    const mark = ctx.session.gates[GATE] !== "pass" && { overridden: true };
    const exercises = [...practiceOf(ctx).exercises, ...draft.map((each) => ({ ...each, ...mark }))];
    return [changePractice({ exercises }), "set"];
  },
};

function review(criteria: string[]): Gate<State> {
  return {
    id: GATE,
    subject: "the exercises",
    quiet: true,
    criteria: [...criteria, KEYS],
    artifacts: ({ state }) => [kept(state.draft)],
    show: draftShown,
    discretion,
    domain: subject,
  };
}

/** The prompts that the student has met, in this pass through the exercises or an earlier one. */
export function metBefore(ctx: TeachContext): string[] {
  const { exercises, retired } = practiceOf(ctx);
  const coming = unanswered(ctx).map(({ id }) => id);
  const met = exercises.filter(({ id }) => !coming.includes(id)).map(({ prompt }) => prompt);
  return [...retired, ...met].map((prompt) => JSON.stringify(prompt));
}

function draftShown(ctx: TeachContext): string {
  const course = courseOf(ctx);
  const earlier = practiceOf(ctx).exercises;
  return ctx.render("prompts/exercises-shown.md", {
    student: studentShown(ctx),
    concepts: taughtConcepts(course),
    exercises: ctx.json(ctx.state.draft).map((exercise) => ({
      ...exercise,
      tests: taughtConcepts(course, exercise.concepts)
        .map(({ name }) => name)
        .join("; "),
      replaces: earlier.findLast(({ id }) => id.split(".")[0] === exercise.id.split(".")[0])?.prompt,
    })),
    answered: metBefore(ctx),
    coming: unanswered(ctx).map(({ prompt }) => JSON.stringify(prompt)),
    taught: taughtShown(ctx),
    talk: talkShown(ctx),
    pages: pagesShown(ctx, queryFor(ctx), FOCUS_BYTES),
  });
}
