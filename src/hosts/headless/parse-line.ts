import type * as z from "zod/mini";

/** Undefined for a line that is no such event: a host prints other things too. */
export function parseLine<Event>(schema: z.ZodMiniType<Event>, line: string): Event | undefined {
  try {
    return schema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
