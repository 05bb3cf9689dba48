import * as z from "zod/mini";
import { CouncilRequest } from "../../engine/council.ts";
import { list, maybe, some, words } from "../../protocol/schema.ts";
import { done } from "../../protocol/worker-result.ts";

export const Scope = z.object({
  problem: words(),
  requirements: some(z.object({ id: words(), text: words(), checked_by: maybe() })),
  constraints: list(words()),
  done_when: words(),
  verifier: z.object({
    level: z.int().check(z.gte(1), z.lte(5)),
    test: maybe(),
    checks: list(words()),
    by_person: list(words()),
  }),
  formatter: maybe(),
});

export const Design = z.object({
  components: some(z.object({ name: words(), interface: words() })),
  data_flow: words(),
  decisions: list(z.object({ choice: words(), reason: words(), discarded: list(words()), trade_off: words() })),
});

const Task = z.object({
  id: words(),
  title: words(),
  requirements: list(words()),
  depends_on: list(words()),
  files: some(words()),
  tests: list(
    z.object({
      name: words(),
      file: words(),
      requirements: z.optional(z.array(words())),
      asserts: words(),
      already_passes: z.optional(z.boolean()),
    }),
  ),
  code: words(),
  setup: list(words()),
  command: maybe(),
  remove_tests: list(words()),
  no_new_behaviour: maybe(),
});

export const Plan = z.object({ tasks: some(Task) });

export const Scoped = done({ scope: Scope });
export const Designed = done({ design: Design, council: CouncilRequest });
export type Designed = z.infer<typeof Designed>;
export const Planned = done({ plan: Plan });
export const Brief = done({ scope: Scope, design: Design, plan: Plan });
export const Written = done({ changed: list(words()) });
export const Coded = z.looseObject({ status: z.enum(["done", "amend_test"]), reason: maybe(), changed: list(words()) });

export const Summary = done({
  built: words(),
  how_to_run: words(),
  limitations: list(words()),
});

export type Scope = z.infer<typeof Scope>;
export type Design = z.infer<typeof Design>;
export type Task = z.infer<typeof Task>;
export type Plan = z.infer<typeof Plan>;
export type Brief = z.infer<typeof Brief>;
export type Written = z.infer<typeof Written>;
export type Coded = z.infer<typeof Coded>;
export type Summary = z.infer<typeof Summary>;
