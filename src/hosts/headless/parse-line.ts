import type * as z from "zod";
import { parseJson } from "../../protocol/or-null.ts";

/** Undefined for a line that is no such event: a host prints other things too. */
export function parseLine<Event>(schema: z.ZodType<Event>, line: string): Event | undefined {
  return schema.safeParse(parseJson(line)).data;
}

/** A field that counts as absent when it has another shape. */
export function ifItFits<Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> {
  return schema.optional().catch(undefined);
}
