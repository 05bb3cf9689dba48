import { type Agent, keepJson } from "cs-scientist/mode";
import { type Exercise, exerciseProblems, mostInTier3, taughtConcepts } from "./course/index.ts";
import { metBefore } from "./exercise-gate.ts";
import { conceptsShown, FOCUS_BYTES, pagesShown, queryFor, studentShown, taughtShown } from "./prompt-parts.ts";
import { talkShown } from "./reply.ts";
import { Examined } from "./results.ts";
import { shownKeyProblems } from "./shown-keys.ts";
import { courseOf, isQuick, practiceOf, type State, type TeachContext, TUTOR } from "./state.ts";

export const verify: Agent<State, Examined> = {
  title: "Preparing your exercises",
  role: TUTOR,
  prompt: "prompts/verify.md",
  data: (ctx) => ({
    count: isQuick(ctx) ? "3" : "3 or 4",
    most: mostInTier3(courseOf(ctx)),
    toTest: taughtConcepts(courseOf(ctx))
      .map(({ id }) => id)
      .join(", "),
    student: studentShown(ctx),
    concepts: conceptsShown(ctx),
    taught: taughtShown(ctx),
    talk: talkShown(ctx),
    answered: metBefore(ctx),
    skipped: ctx.state.skippedUnits.map((index) => index + 1).join(", "),
    pages: pagesShown(ctx, queryFor(ctx), FOCUS_BYTES),
  }),
  result: Examined,
  check: (result, ctx) => [...exerciseProblems(numbered(result), courseOf(ctx)), ...reused(ctx, numbered(result))],
  after: (result) => ({ state: { draft: keepJson("draft", numbered(result)) } }),
};

/** Recall may be asked for again. A Tier 3 scenario is new only once, and only while its key is secret. */
export function reused(ctx: TeachContext, exercises: Exercise[]): string[] {
  const { retired } = practiceOf(ctx);
  return [
    ...exercises
      .filter(({ tier, prompt }) => tier === 3 && retired.includes(prompt))
      .map(({ id }) => `The student has met ${id} before. Set a new scenario.`),
    ...shownKeyProblems(ctx, exercises),
  ];
}

function numbered({ exercises }: Examined): Exercise[] {
  return exercises.map((exercise, at) => ({ ...exercise, id: `X${at + 1}` }));
}
