// What is to be built, and the tasks that build it.
import * as z from "zod";
import { list, nonEmptyList, optionalText, text } from "../../mode/fields.ts";

export const Scope = z.object({
  problem: text(),
  requirements: nonEmptyList(z.object({ id: text(), text: text(), checked_by: optionalText() })),
  constraints: list(text()),
  done_when: text(),
  verifier: z.object({
    level: z.int().min(1).max(5),
    test: optionalText(),
    checks: list(text()),
    by_person: list(text()),
  }),
  formatter: optionalText(),
});

const Task = z.object({
  id: text(),
  title: text(),
  requirements: list(text()),
  depends_on: list(text()),
  files: nonEmptyList(text()),
  tests: list(
    z.object({
      name: text(),
      file: text(),
      requirements: z.array(text()).optional(),
      asserts: text(),
      already_passes: z.boolean().optional(),
    }),
  ),
  code: text(),
  setup: list(text()),
  command: optionalText(),
  update: optionalText(),
  remove_tests: list(text()),
  no_new_behaviour: optionalText(),
});

export const Plan = z.object({ tasks: nonEmptyList(Task) });

export type Scope = z.infer<typeof Scope>;
export type Task = z.infer<typeof Task>;
export type Plan = z.infer<typeof Plan>;
