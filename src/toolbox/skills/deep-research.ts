import * as z from "zod/mini";
import { some, words } from "../../protocol/schema.ts";
import { checkFindings, DraftFinding } from "./research/findings.ts";
import { Conclusion, findingsPage } from "./research/findings-page.ts";
import { givenShown } from "./research/given.ts";
import { skill } from "./skill.ts";
import { takeGiven } from "./sources.ts";

export const Researched = z.object({ question: words(), findings: some(DraftFinding), ...Conclusion.shape });

export const deepResearch = skill({
  file: "findings.md",
  draft: Researched,
  brief: async (job) => ({ given: givenShown(job, await takeGiven(job, job.inputs)) }),
  async check(job, draft) {
    const checked = checkFindings(job, draft.question, draft.findings);
    return "problems" in checked ? checked : findingsPage(job, { ...draft, findings: checked.value });
  },
});
