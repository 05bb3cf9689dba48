import * as z from "zod/mini";
import { readLooseJson } from "./loose-json.ts";
import type { Reading } from "./reading.ts";
import { conform, words } from "./schema.ts";

export type WorkerResult<T> =
  { status: "done"; result: T } | { status: "needs_input"; question: string } | { status: "blocked"; reason: string };

const Status = z.object({ status: z.enum(["done", "needs_input", "blocked"]) });
const NeedsInput = z.object({ status: z.literal("needs_input"), question: words() });
const Blocked = z.object({ status: z.literal("blocked"), reason: words() });

/** The schema of a finished step's result.json. The two honest ways out are the same for every step. */
export function done<Shape extends z.core.$ZodShape>(
  shape: Shape,
): z.ZodMiniObject<{ status: z.ZodMiniLiteral<"done"> } & Shape, z.core.$loose> {
  return z.looseObject({ status: z.literal("done"), ...shape });
}

export function readWorkerResult<T>(text: string, schema: z.ZodMiniType<T>): Reading<WorkerResult<T>> {
  const json = readLooseJson(text);
  if ("problems" in json) return json;
  const head = conform(Status, json.value);
  if ("problems" in head) {
    // A step's schema may allow a status of its own.
    const own = conform(schema, json.value);
    return "problems" in own ? head : { value: { status: "done", result: own.value } };
  }
  if (head.value.status === "needs_input") return conform(NeedsInput, json.value);
  if (head.value.status === "blocked") return conform(Blocked, json.value);
  const body = conform(schema, json.value);
  return "problems" in body ? body : { value: { status: "done", result: body.value } };
}

/** Reads a result that has passed its checks before. */
export function acceptedResult<T>(text: string, schema: z.ZodMiniType<T>): T {
  const reading = readWorkerResult(text, schema);
  if ("value" in reading && reading.value.status === "done") return reading.value.result;
  throw new Error(`An accepted result no longer fits its schema: ${JSON.stringify(reading)}`);
}
