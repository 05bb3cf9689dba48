import { list, nonEmptyList, optionalText, text, z } from "cs-scientist/mode";
import { Concept, ConceptMap, Exercise, Explanation, Unit } from "./course/index.ts";

const Plan = z.object({
  subject: text(),
  objective: text(),
  level: text(),
  concepts: nonEmptyList(Concept),
  map: ConceptMap,
});

export const Planned = z.object({ plan: Plan.nullish(), question: optionalText() });
export const Scaffolded = z.object({ units: nonEmptyList(Unit) });
export const Explained = z.object({ explanations: z.array(Explanation) });
export const Replied = z.object({
  kind: z.enum(["question", "answer", "remark"]),
  reply: text(),
  quotes: list(z.object({ source: text(), quote: text() })),
  beyond_sources: z.boolean().default(false),
});
export const Examined = z.object({ exercises: z.array(Exercise.omit({ id: true })) });
export const Retaught = z.object({
  gaps: z.array(z.object({ missed: text("The id of the exercise"), reteaching: text(), prompt: text(), key: text() })),
});

export type Plan = z.infer<typeof Plan>;
export type Planned = z.infer<typeof Planned>;
export type Scaffolded = z.infer<typeof Scaffolded>;
export type Explained = z.infer<typeof Explained>;
export type Replied = z.infer<typeof Replied>;
export type Examined = z.infer<typeof Examined>;
export type Retaught = z.infer<typeof Retaught>;
