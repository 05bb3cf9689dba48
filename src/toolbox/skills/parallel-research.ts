import * as z from "zod/mini";
import { Angle } from "../../../modes/research/results.ts";
import { described, list, words } from "../../protocol/schema.ts";
import { oneLine } from "../../protocol/text.ts";
import { render } from "../../runtime/render.ts";
import { gather, type SentAngle, sendAngle, sentAngles } from "./research/angles.ts";
import { type Evidence, evidenceOf, type Finding, sourcesOf } from "./research/findings.ts";
import { Conclusion, findingsPage } from "./research/findings-page.ts";
import { givenShown } from "./research/given.ts";
import { listing } from "./research/listing.ts";
import { Joined, merge } from "./research/merge.ts";
import { skill } from "./skill.ts";
import { sourceLabel, takeGiven } from "./sources.ts";

const Draft = z.object({
  question: words("It must make sense to someone who has not seen the conversation"),
  angles: z.array(Angle).check(z.minLength(2), z.maxLength(8)),
  merge: described(
    z.nullish(z.object({ joined: list(Joined), ...Conclusion.shape })),
    "Leave out until it is asked for",
  ),
});

export const parallelResearch = skill({
  file: "findings.md",
  draft: Draft,
  brief: async (job) => ({ given: givenShown(job, await takeGiven(job, job.inputs)) }),
  async check(job, { question, angles, merge: merged }) {
    const titles = angles.map(({ title }) => oneLine(title));
    if (new Set(titles).size < titles.length)
      return { problems: ["angles: two have one title. Make each a different angle."] };
    const further = (stage: string, data: object) => ({
      value: { further: render(`skills/parallel-research/${stage}`, { job: job.id, ...data }).trim() },
    });
    const fresh: SentAngle[] = [];
    for (const angle of angles)
      if (!sentAngles(job).some(({ title }) => title === oneLine(angle.title)))
        fresh.push(await sendAngle(job, question, angle));
    if (fresh.length > 0) return further("dispatch", { angles: fresh });

    const outcomes = gather(job, question);
    const lost = outcomes.filter((outcome) => outcome.lost);
    if (lost.length === outcomes.length) {
      const remedy = ({ prompt }: SentAngle): string => `Give a new subagent its prompt: ${prompt}`;
      return { problems: lost.map((angle) => `${angle.id} (${angle.job}): ${angle.lost}. ${remedy(angle)}`) };
    }
    const found = outcomes.flatMap(({ findings }) => findings);
    if (!merged) {
      const key = sourcesOf(evidenceOf(found)).map((source) => sourceLabel(source));
      const lines = [...key, ...found.flatMap(findingLines)];
      return further("merge", { lost, findings: listing(job, "angles.txt", lines) });
    }
    const findings = merge(question, found, merged.joined);
    return "problems" in findings
      ? findings
      : findingsPage(job, { ...merged, question, findings: findings.value, angles: outcomes });
  },
});

function findingLines({ id, claim, quotes, against }: Finding): string[] {
  const line = (side: string, { source, quote, primary }: Evidence): string =>
    `  ${side} (${source.id}${primary ? ", named as the authority" : ""}): ${oneLine(quote)}`;
  return [
    `${id}${quotes.length > 0 ? "" : " (open)"}: ${oneLine(claim)}`,
    ...quotes.map((each) => line("for", each)),
    ...against.map((each) => line("against", each)),
  ];
}
