import * as z from "zod";
import { readLooseJson } from "./loose-json.ts";
import type { Reading } from "./reading.ts";
import { conform, droppedPaths, jsonSchemaText, MOST_PROBLEMS } from "./schema.ts";

export type WorkerResult<T> =
  { status: "done"; result: T } | { status: "needs_input"; question: string } | { status: "blocked"; reason: string };

const Status = z.object({ status: z.enum(["done", "needs_input", "blocked"]) });
const NeedsInput = z.object({ status: z.literal("needs_input"), question: z.string().trim().min(1) });
const Blocked = z.object({ status: z.literal("blocked"), reason: z.string().trim().min(1) });

/** The schema that a worker is shown. A step's own may have a `status`, with more words than "done". */
export function resultSchemaText(schema: z.core.$ZodType): string {
  return jsonSchemaText(schema, { status: { type: "string", const: "done" } });
}

export function readWorkerResult<T>(text: string, schema: z.core.$ZodType<T>): Reading<WorkerResult<T>> {
  const json = readLooseJson(text);
  if ("problems" in json) return json;
  const { status = "done", ...fields } = (json.value ?? {}) as Record<string, unknown>;
  const body = conformResult(schema, json.value);
  const result = "value" in body ? body.value : null;
  // The keys that a refused result lacks are named anyway, and its stray ones once it has them.
  const strays = droppedPaths(fields, result).slice(0, MOST_PROBLEMS);
  // A step's own `status` may have these two words as well.
  const isOwn = hasOwnStatus(schema) && result !== null && strays.length === 0;
  if (status === "needs_input" && !isOwn) return conform(NeedsInput, json.value);
  if (status === "blocked" && !isOwn) return conform(Blocked, json.value);
  const head = hasOwnStatus(schema) ? null : conform(Status, status === "done" ? { status } : json.value);
  if (head && "problems" in head) return head;
  if (strays.length > 0)
    return {
      problems: strays.map(
        (path) => `${path}: the schema has no such key. Move its value to the right one, or leave it out`,
      ),
    };
  return "problems" in body ? body : { value: { status: "done", result: body.value } };
}

/** Reads a result that has passed its checks before. */
export function acceptedResult<T>(text: string, schema: z.core.$ZodType<T>): T {
  const json = readLooseJson(text);
  const reading = "problems" in json ? json : conformResult(schema, json.value);
  if ("value" in reading) return reading.value;
  throw new Error(`An accepted result no longer fits its schema: ${reading.problems.join("; ")}`);
}

function conformResult<T>(schema: z.core.$ZodType<T>, value: unknown): Reading<T> {
  if (hasOwnStatus(schema) || typeof value !== "object" || !value || Array.isArray(value))
    return conform(schema, value);
  const { status: _, ...fields } = value as Record<string, unknown>;
  return conform(schema, fields);
}

function hasOwnStatus(schema: z.core.$ZodType): boolean {
  return "status" in ((schema as z.core.$ZodObject)._zod.def.shape ?? {});
}
