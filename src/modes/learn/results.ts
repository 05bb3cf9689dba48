import * as z from "zod/mini";
import type { Ref } from "../../protocol/action.ts";
import { described, list, words } from "../../protocol/schema.ts";
import { acceptedResult, done } from "../../protocol/worker-result.ts";
import type { LearnScene } from "./pack.ts";

export const PASS_MARK = 4;

export const DIMENSIONS = [
  "question_quality",
  "coverage",
  "clarity",
  "actionability",
  "user_context_fit",
  "transferability",
] as const;

type Dimension = (typeof DIMENSIONS)[number];

const Score = z.int().check(z.gte(1), z.lte(5));

export const Plan = done({
  title: words("A title for the pack, in the question's language"),
  field: words("The subject area, in a few English words"),
  kind: z.enum(["specific", "new_field", "time_boxed", "before_decision"]),
  background: described(
    z.array(z.object({ item: words(), quote: words("Copied exactly from the question, and given in the contract") })),
    "Empty if the question states none",
  ),
  core_concepts: z.array(z.object({ name: words(), meaning: words("One sentence") })).check(z.minLength(1)),
});

export const Build = done({});

export const Repair = done({ lesson: words("What you added to project-lessons.md, in one sentence") });

export const Evaluation = done({
  scores: z.object(Object.fromEntries(DIMENSIONS.map((name) => [name, Score])) as Record<Dimension, typeof Score>),
  fixes: list(z.object({ dimension: z.enum(DIMENSIONS), file: words(), fix: words() })),
  criteria: described(
    list(z.object({ id: words(), met: z.boolean(), reason: words() })),
    "Only when the task lists criteria to close",
  ),
});

export type Plan = z.infer<typeof Plan>;
export type Repair = z.infer<typeof Repair>;
export type Evaluation = z.infer<typeof Evaluation>;

export function planOf(scene: LearnScene): Plan {
  return acceptedResult(scene.read(scene.result("plan")), Plan);
}

export function evaluationAt(scene: LearnScene, round: Ref): Evaluation {
  return acceptedResult(scene.read(round), Evaluation);
}

export function lowScores({ scores }: Evaluation): Dimension[] {
  return DIMENSIONS.filter((name) => scores[name] < PASS_MARK);
}
