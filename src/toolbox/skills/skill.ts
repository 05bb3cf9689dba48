import type { ZodMiniType } from "zod/mini";
import type { Reading } from "../../protocol/reading.ts";
import type { Job } from "./job.ts";

/** What a draft that has passed leads to: the finished page, or instructions for a further stage. */
export type Product = { page: string; notes?: string[] } | { further: string };

/** A skill whose page is written by code, from a model's draft that has passed its checks. */
export interface Skill<Draft = unknown> {
  /** The name of the finished page in the job's folder. */
  file: string;
  draft: ZodMiniType<Draft>;
  /** What code can work out beforehand, as data for templates/skills/NAME/brief.hbs. It throws on unusable input. */
  brief(job: Job): Promise<object>;
  check(job: Job, draft: Draft): Promise<Reading<Product>>;
}

/** Ties the check to the schema, then forgets the type so that skills fit in one table. */
export function skill<Draft>(definition: Skill<Draft>): Skill {
  return definition as Skill;
}
