import { acceptedResult, list, nonEmptyList, type Ref, text, z } from "cs-scientist/mode";
import type { LearnContext } from "./pack.ts";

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

const Score = z.int().min(1).max(5);

export const Plan = z.object({
  title: text("A title for the pack, in the question's language"),
  field: text("The subject area, in a few English words"),
  kind: z.enum(["specific", "new_field", "time_boxed", "before_decision"]),
  background: z
    .array(z.object({ item: text(), quote: text("Copied exactly from the question, and given in the contract") }))
    .describe("Empty if the question states none"),
  core_concepts: nonEmptyList(z.object({ name: text(), meaning: text("One sentence") })),
});

export const Repair = z.object({ lesson: text("What you added to project-lessons.md, in one sentence") });

export const Evaluation = z.object({
  scores: z.object(Object.fromEntries(DIMENSIONS.map((name) => [name, Score])) as Record<Dimension, typeof Score>),
  fixes: list(z.object({ dimension: z.enum(DIMENSIONS), file: text(), fix: text() })),
  criteria: list(z.object({ id: text(), met: z.boolean(), reason: text() })).describe(
    "Only when the task lists criteria to close",
  ),
});

export type Plan = z.infer<typeof Plan>;
export type Repair = z.infer<typeof Repair>;
export type Evaluation = z.infer<typeof Evaluation>;

export function planOf(ctx: LearnContext): Plan {
  return ctx.steps.plan;
}

export function evaluationAt(ctx: LearnContext, round: Ref): Evaluation {
  return acceptedResult(ctx.read(round), Evaluation);
}

export function lowScores({ scores }: Evaluation): Dimension[] {
  return DIMENSIONS.filter((name) => scores[name] < PASS_MARK);
}
