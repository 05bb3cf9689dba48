import * as z from "zod/mini";
import { described, list, maybe, some, words } from "../../../protocol/schema.ts";

export const TAGS = ["CORE", "ADVANCED", "APPLIED", "PREREQUISITE", "MISCONCEPTION"] as const;

const cited = {
  source: described(maybe(), "A source id, such as S1"),
  quote: described(maybe(), "Prose copied exactly from that source, with no formula"),
};

export const Concept = z.object({
  id: words("K1, K2, ..."),
  name: words(),
  tag: z.enum(TAGS),
  summary: words("One sentence; for a MISCONCEPTION, the wrong belief and why it is wrong"),
  ...cited,
});

export const ConceptMap = z.object({
  goals: described(some(words()), "Ids of the concepts that the objective calls for"),
  known: described(list(words()), "Ids of those that the student already knows"),
  dependencies: described(list(z.object({ concept: words(), needs: z.array(words()) })), "Direct needs, by id"),
});

export const Unit = z.object({
  title: words(),
  concepts: described(some(words()), "Ids that it teaches, in order"),
  from: words("What the student has already"),
  bridge: words(),
  to: words("What the student can do after it"),
  misconceptions: described(list(words()), "Ids that it corrects"),
});

export const Explanation = z.object({
  intuition: words(),
  definition: z.object({ ...cited, text: words("What it means, in plain words") }),
  formulas: described(
    list(z.object({ text: words("Plain text, not LaTeX"), page: z.nullish(z.int().check(z.gte(1))) })),
    "Transcribed from the source",
  ),
  example: words(),
  counter_example: words(),
  implication: words(),
  link_back: words(),
  unlocks: words(),
  uses: described(list(words()), "Ids of the concepts it relies on, apart from those that `unlocks` announces"),
  check: words("One short question, without its answer"),
});

export const Exercise = z.object({
  id: words("X1, X2, ..."),
  tier: z.literal([1, 2, 3]),
  concepts: described(some(words()), "Ids that it tests"),
  prompt: words(),
  key: words("The answer, and what a passing one must contain"),
});

export type Concept = z.infer<typeof Concept>;
export type ConceptMap = z.infer<typeof ConceptMap>;
export type Unit = z.infer<typeof Unit>;
export type Explanation = z.infer<typeof Explanation>;
export type Exercise = z.infer<typeof Exercise>;
export type Tier = Exercise["tier"];

export interface SourceText {
  id: string;
  title: string;
  text: string;
}

export interface Course {
  concepts: Concept[];
  map: ConceptMap;
  units: Unit[];
}
