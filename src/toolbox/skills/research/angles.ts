import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Angle } from "../../../../modes/research/results.ts";
import { jsonDocument, oneLine } from "../../../protocol/text.ts";
import { render } from "../../../runtime/render.ts";
import { readJsonIfSound, writeWhole } from "../../../store/files.ts";
import { begin, readDraft } from "../cycle.ts";
import { Researched } from "../deep-research.ts";
import { type Job, openJob } from "../job.ts";
import { copySources } from "../sources.ts";
import { checkFindings, type Finding } from "./findings.ts";
import { givenShown } from "./given.ts";
import { sharedSources } from "./shared-sources.ts";

const RECORD = "angles.json";

/** An angle is a deep-research job of its own, so it shares neither a folder nor a source list with the others. */
export interface SentAngle {
  id: string;
  title: string;
  job: string;
  prompt: string;
  draft: string;
}

export interface Outcome extends SentAngle {
  findings: Finding[];
  /** Why it has no findings. */
  lost: string | null;
}

export function sentAngles(job: Job): SentAngle[] {
  return readJsonIfSound<SentAngle[]>(join(job.dir, RECORD)) ?? [];
}

/** An angle stays on record once it is sent, so that one which failed cannot be dropped without a receipt. */
export async function sendAngle(job: Job, question: string, { title, queries }: Angle): Promise<SentAngle> {
  const begun = await begin(job.root, job.cwd, "deep-research", []);
  const own = openJob(job.root, begun.job);
  copySources(job, own);
  const prompt = join(own.dir, "prompt.md");
  const data = { question, title, queries, root: job.root, given: givenShown(own, []), brief: begun.brief };
  writeWhole(prompt, render("skills/parallel-research/angle", data));
  const earlier = sentAngles(job);
  const angle = { id: `A${earlier.length + 1}`, title: oneLine(title), job: own.id, prompt, draft: begun.draft_file };
  writeWhole(join(job.dir, RECORD), jsonDocument([...earlier, angle]));
  return angle;
}

/** Checks each angle's quotes again, whatever its agent said. */
export function gather(job: Job, question: string): Outcome[] {
  const shared = sharedSources(job);
  return sentAngles(job).map((angle) => {
    if (!existsSync(angle.draft)) return { ...angle, findings: [], lost: "no result was written" };
    const theirs = openJob(job.root, angle.job);
    const draft = readDraft(theirs, Researched);
    const checked =
      "problems" in draft ? draft : checkFindings(theirs, `${question} ${draft.value.question}`, draft.value.findings);
    if ("problems" in checked) return { ...angle, findings: [], lost: "its result did not pass the checks" };
    const findings = checked.value.map(({ id, claim, quotes, against }) => ({
      id: `${angle.id}-${id}`,
      claim,
      quotes: quotes.map(shared),
      against: against.map(shared),
    }));
    return { ...angle, findings, lost: null };
  });
}
