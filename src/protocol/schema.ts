import * as z from "zod/mini";
import { toDotPath } from "zod/v4/core";
import en from "zod/v4/locales/en.js";
import type { Reading } from "./reading.ts";
import { oneLine } from "./text.ts";

const MOST_PROBLEMS = 20;

/** A string that says something. The description reaches the worker's prompt. */
export function words(description?: string): z.ZodMiniString<string> {
  const schema = z.string().check(z.trim(), z.minLength(1));
  return description ? described(schema, description) : schema;
}

export function list<Item extends z.ZodMiniType>(item: Item): z.ZodMiniDefault<z.ZodMiniArray<Item>> {
  return z._default(z.array(item), []);
}

export function some<Item extends z.ZodMiniType>(item: Item): z.ZodMiniArray<Item> {
  return z.array(item).check(z.minLength(1));
}

/** Models write null or "" for what they leave out. */
export function maybe(): z.ZodMiniOptional<z.ZodMiniNullable<z.ZodMiniString<string>>> {
  return z.nullish(z.string().check(z.trim()));
}

export function described<T extends z.ZodMiniType>(schema: T, description: string): T {
  z.globalRegistry.add(schema, { description });
  return schema;
}

export function conform<T>(schema: z.ZodMiniType<T>, input: unknown): Reading<T> {
  try {
    return check(schema, input);
  } catch (error) {
    // zod passes a list's issues as arguments, and some 100,000 of those overflow the stack.
    if (error instanceof RangeError) return { problems: ["too many values are wrong to list. Check a list's items"] };
    throw error;
  }
}

function check<T>(schema: z.ZodMiniType<T>, input: unknown): Reading<T> {
  const parsed = schema.safeParse(input, { error: en().localeError, reportInput: true });
  if (parsed.success) return { value: parsed.data };
  return {
    problems: parsed.error.issues.slice(0, MOST_PROBLEMS).map((issue) => {
      const shown = issue.code !== "invalid_type" && issue.input !== undefined && typeof issue.input !== "object";
      const found = shown ? `; found ${oneLine(JSON.stringify(issue.input), 60)}` : "";
      return `${toDotPath(issue.path) || "the top level"}: ${issue.message}${found}`;
    }),
  };
}

export function jsonSchemaText(schema: z.ZodMiniType): string {
  const { $schema: _, ...document } = z.toJSONSchema(schema, { io: "input" });
  // Only bulk, to a model.
  const noise = (key: string, value: unknown): boolean =>
    key === "additionalProperties" || key === "minLength" || Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;
  return JSON.stringify(document, (key, value) => (noise(key, value) ? undefined : value));
}
