// What a mode says that its record shows. `verify` checks each proof again with none of the mode's code, so a proof
// names stored files. This is a stored format: add kinds and optional fields, and never change what one means.
import * as z from "zod";
import type { RunnerUse } from "../evidence/freeze/weakened.ts";
import type { Doubt } from "../evidence/independence/doubts.ts";
import type { GreenExpectation } from "../evidence/tests/green.ts";

const File = z.object({ path: z.string(), hash: z.string() });
const Names = z.array(z.string());

export const Proof = z.discriminatedUnion("kind", [
  z.strictObject({
    /** Each object with a `source` and a `quote`, anywhere in this JSON file, quotes that source's snapshot. */
    kind: z.literal("quotes"),
    file: File,
    /** The quotes are from this project file instead. It is the person's own, so the latest such proof is only checked for drift. */
    from: z.optional(z.string()),
  }),
  z.strictObject({
    /** No finding has a better tag than its sources earn. */
    kind: z.literal("standing"),
    /** Holds `{ findings: [{ id, claim, tag, support, primary_source }] }`. */
    file: File,
    /** Holds `{ evidence: [{ id, source }] }`, whose ids are those in `support`. */
    quotes: File,
    /** The critics' doubts that still stand. */
    doubts: z.optional(z.array(z.custom<Doubt>())),
  }),
  z.strictObject({
    /** The session's copy of this project file is what `gate` passed last. */
    kind: z.literal("reviewed"),
    path: z.string(),
    gate: z.string(),
  }),
  z.strictObject({
    /** If this evaluator's call is recorded as a pass, none of the `scores` in its result is under the mark. */
    kind: z.literal("scores"),
    call: z.string(),
    mark: z.number(),
  }),
  z.strictObject({
    /** The session ends with the outcome that the grades give for these concepts. */
    kind: z.literal("mastery"),
    concepts: z.array(z.object({ id: z.string(), name: z.string() })),
    /** Holds `{ exercises, attempts, skipped }`. */
    file: File,
  }),
  z.strictObject({
    /** The last of the `runs` in this file is green, and the tests that it expects were red before. */
    kind: z.literal("green"),
    /** What it is the green of: "task 1 of 2". */
    name: z.string(),
    file: File,
    /** Holds `{ runs, names, failed }`. */
    red: z.nullable(File),
    expected: z.custom<GreenExpectation>(),
  }),
  z.strictObject({
    /** The `tree` in this file keeps what was frozen. */
    kind: z.literal("frozen"),
    /** What was accepted on that tree: "The green of task 1 of 2". */
    name: z.string(),
    file: File,
    /** Holds `{ frozen, tree }`. */
    freeze: File,
    /** Files that were free to change. */
    except: z.optional(Names),
    /** Set when tests could be edited, and only the runner had to stay as strict. */
    thawed: z.optional(z.custom<RunnerUse>()),
  }),
  z.strictObject({
    /** `verify --run` runs these, and each must exit with 0. They replace an earlier proof's of the same name. */
    kind: z.literal("commands"),
    name: z.optional(z.string()),
    commands: Names,
  }),
]);

export type Proof = z.infer<typeof Proof>;
export type ProofOf<Kind extends Proof["kind"]> = Extract<Proof, { kind: Kind }>;
