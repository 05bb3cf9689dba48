import * as z from "zod/mini";
import { words } from "../../protocol/schema.ts";
import { done } from "../../protocol/worker-result.ts";
import { Concept, ConceptMap, Exercise, Explanation, Unit } from "./course/index.ts";

const Plan = z.object({
  subject: words(),
  objective: words(),
  level: words(),
  concepts: z.array(Concept).check(z.minLength(1)),
  map: ConceptMap,
});

export const Planned = done({ plan: z.nullish(Plan), question: z.nullish(z.string().check(z.trim())) });
export const Scaffolded = done({ units: z.array(Unit).check(z.minLength(1)) });
export const Explained = done({ explanations: z.array(Explanation) });
export const Replied = done({
  kind: z.enum(["question", "answer", "remark"]),
  reply: words(),
  quotes: z._default(z.array(z.object({ source: words(), quote: words() })), []),
  beyond_sources: z._default(z.boolean(), false),
});
export const Examined = done({ exercises: z.array(z.omit(Exercise, { id: true })) });
export const Retaught = done({
  gaps: z.array(
    z.object({ missed: words("The id of the exercise"), reteaching: words(), prompt: words(), key: words() }),
  ),
});

export type Plan = z.infer<typeof Plan>;
export type Planned = z.infer<typeof Planned>;
export type Scaffolded = z.infer<typeof Scaffolded>;
export type Explained = z.infer<typeof Explained>;
export type Replied = z.infer<typeof Replied>;
export type Examined = z.infer<typeof Examined>;
export type Retaught = z.infer<typeof Retaught>;
