import type * as z from "zod/mini";
import { words } from "../../../protocol/schema.ts";
import { done } from "../../../protocol/worker-result.ts";

export const Report = done({
  title: words("One line in the question's language, with no citation"),
  answer: words("The answer and how sure it is, in a paragraph. Cite ids in brackets: [C1] or [C1, C4]"),
  discussion: words("How the evidence leads to the answer and where it stops holding, in paragraphs that cite ids"),
});

export type Report = z.infer<typeof Report>;
