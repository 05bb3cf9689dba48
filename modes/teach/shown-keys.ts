// A review must not quote a key, since the student may be watching.
import type { Discretion } from "cs-scientist/mode";
import { type Exercise, showsKey } from "./course/index.ts";
import type { State, TeachContext } from "./state.ts";

const REFUSAL = "The reply shows the key of";

export const discretion: Discretion<State> = {
  rule: "The student may see your reply before answering. Cite exercises by id alone. Never quote a key, and never state or hint at an answer, right or wrong, even in a failure: say only what kind of fault it is. The student's wishes may shape the exercises, and waive no criterion.",
  problems: (reply, ctx) =>
    ctx
      .json(ctx.state.draft)
      .filter((exercise) => showsKey(reply, exercise))
      .map(({ id }) => `${REFUSAL} ${id}. Cite the exercise by its id alone.`),
};

/** A host shows a reply before the runtime can refuse it, and an exercise whose key was seen can show no mastery. */
export function shownKeyProblems(ctx: TeachContext, exercises: Exercise[]): string[] {
  if (!ctx.session.inHost) return [];
  const replies = indiscreetReplies(ctx);
  return exercises
    .filter((exercise) => exercise.tier === 3 && replies.some((reply) => showsKey(reply, exercise)))
    .map(({ id }) => `The student may have seen the key of ${id} in a review. Set a new scenario with another answer.`);
}

function indiscreetReplies({ session, exists, file }: TeachContext): string[] {
  const replies: string[] = [];
  for (let action = 1; action <= session.actions; action++) {
    const path = (refusal: number): string => `${session.folder}/actions/a${action}/rejected-${refusal}`;
    for (let refusal = 1; exists(`${path(refusal)}-problems.md`); refusal++) {
      if (file(`${path(refusal)}-problems.md`)?.includes(REFUSAL)) replies.push(file(`${path(refusal)}.txt`) ?? "");
    }
  }
  return replies;
}
