import * as z from "zod/mini";
import { CouncilRequest } from "../../engine/council.ts";
import { list, maybe, some, words } from "../../protocol/schema.ts";
import { done } from "../../protocol/worker-result.ts";
import { Metric } from "./metric.ts";

const SOURCE_KINDS = ["academic", "industry", "press", "primary"] as const;

const Scope = z.object({
  question: words(),
  kind: z.enum(["hypothesis", "survey"]),
  truth_criterion: words(),
  verifier_level: z.int().check(z.gte(1), z.lte(5)),
  in_scope: some(words()),
  out_of_scope: some(words()),
  assumptions: list(words()),
});

export const Angle = z.object({ title: words(), queries: some(words()) });

export const Scoped = done({ scope: Scope, angles: list(Angle) });
export const Decomposed = done({ angles: z.array(Angle) });

export const Retrieved = done({
  claims: z.array(z.object({ claim: words(), source: words(), kind: z.enum(SOURCE_KINDS), quote: words() })),
  not_found: list(words()),
});

export const Triangulated = done({
  findings: z.array(
    z.object({
      id: words(),
      claim: words(),
      support: some(words()),
      primary_source: maybe(),
      contradictions: list(z.object({ evidence: words(), question: words() })),
    }),
  ),
  open_questions: list(words()),
});

const Hypothesis = z.object({ statement: words(), predicts: words(), refuted_if: words(), evidence: some(words()) });

export const Proposed = done({
  hypothesis: z.nullish(Hypothesis),
  council: z.nullable(CouncilRequest),
});

export type Scope = z.infer<typeof Scope>;
export type Angle = z.infer<typeof Angle>;
export type Scoped = z.infer<typeof Scoped>;
export type Retrieved = z.infer<typeof Retrieved>;
export type Triangulated = z.infer<typeof Triangulated>;
export type Hypothesis = z.infer<typeof Hypothesis>;
export type Proposed = z.infer<typeof Proposed>;

export const Designed = done({
  experiment: z.nullish(
    z.object({
      independent_variable: words(),
      control: words(),
      procedure: words(),
      metric: Metric,
      script: z.nullish(z.object({ file: words(), interpreter: words(), code: words() })),
    }),
  ),
  not_possible: maybe(),
});

export const Analyzed = done({ observations: some(words()), limits: list(words()) });

export const Synthesized = done({
  inferences: some(z.object({ text: words(), evidence: some(words()) })),
  open_questions: list(words()),
});

export type Designed = z.infer<typeof Designed>;
export type Design = NonNullable<Designed["experiment"]>;
export type Analyzed = z.infer<typeof Analyzed>;
export type Synthesized = z.infer<typeof Synthesized>;
