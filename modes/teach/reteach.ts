import { type Agent, keepJson } from "cs-scientist/mode";
import { newExerciseProblems, showsKey, taughtConcepts } from "./course/index.ts";
import type { SetExercise } from "./lesson/lesson.ts";
import { missed, unanswered } from "./practice.ts";
import { FOCUS_BYTES, pagesShown, queryFor, studentShown, taughtShown } from "./prompt-parts.ts";
import { Retaught } from "./results.ts";
import { courseOf, practiceOf, type State, type TeachContext, TUTOR } from "./state.ts";
import { reused } from "./verify.ts";

export const reteach: Agent<State, Retaught> = {
  title: "Preparing another exercise",
  quiet: true,
  role: TUTOR,
  prompt: "prompts/reteach.md",
  thread: (ctx) => `reteach/${practiceOf(ctx).attempts.length}`,
  data(ctx) {
    const gaps = missed(ctx);
    const ids = gaps.flatMap(({ concepts }) => concepts);
    return {
      tier: ctx.state.tier,
      transfer: ctx.state.tier === 3,
      student: studentShown(ctx),
      gaps: gaps.map((gap) => ({
        ...gap,
        answer: JSON.stringify(gap.answer),
        tests: taughtConcepts(courseOf(ctx), gap.concepts)
          .map(({ name }) => name)
          .join("; "),
      })),
      coming: unanswered(ctx).map(({ prompt }) => JSON.stringify(prompt)),
      taught: taughtShown(ctx),
      pages: pagesShown(ctx, queryFor(ctx, ids), FOCUS_BYTES),
    };
  },
  result: Retaught,
  check(result, ctx) {
    const wanted = missed(ctx).map(({ id }) => id);
    const fresh = retries(ctx, result);
    if (fresh.length !== wanted.length || result.gaps.length !== wanted.length)
      return [`Give one gap for each of ${wanted.join(", ")}, and no other.`];
    const secret = [...fresh, ...unanswered(ctx)];
    const leaks = fresh.flatMap(({ id, reteaching, prompt }) =>
      secret
        .filter((other) => showsKey(`${reteaching}\n${prompt}`, other))
        .map((other) => `The reteaching or prompt of ${id} gives away the key of ${other.id}. Word it otherwise.`),
    );
    return [...newExerciseProblems(fresh, practiceOf(ctx).exercises, courseOf(ctx)), ...reused(ctx, fresh), ...leaks];
  },
  after: (result, ctx) => ({ state: { draft: keepJson("draft", retries(ctx, result)) } }),
};

/** The second try at X4 is X4.2. It keeps the tier and the concepts, so a gap cannot be swapped for an easier one. */
function retries(ctx: TeachContext, { gaps }: Retaught): SetExercise[] {
  return missed(ctx).flatMap(({ id, tier, concepts }) => {
    const gap = gaps.find((each) => each.missed.toUpperCase() === id);
    if (!gap) return [];
    const { reteaching, prompt, key } = gap;
    return { id: `${id.split(".")[0]}.${ctx.state.rounds + 1}`, tier, concepts, reteaching, prompt, key };
  });
}
