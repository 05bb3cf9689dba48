import { join } from "node:path";
import { areSeparatePapers } from "../../../evidence/independence.ts";
import { independenceCriterion, workShown } from "../../../evidence/standing.ts";
import { dispatchEnvelope } from "../../../protocol/envelope.ts";
import { shortHash } from "../../../protocol/hash.ts";
import { decodeText, jsonDocument, oneLine } from "../../../protocol/text.ts";
import { criteriaList, readVerdict } from "../../../protocol/verdict.ts";
import { render, rolePrompt } from "../../../runtime/render.ts";
import { readIfThere, readJsonIfSound, writeWhole } from "../../../store/files.ts";
import type { Job } from "../job.ts";
import { type Finding, sourcesOf } from "./findings.ts";

const CRITIC = "cs-scientist-critic";
const GATE = "INDEPENDENCE";
const RECORD = "doubted.json";

/** Whether a finding's sources are independent works: as code saw, as a critic found, or not known yet. */
export type Independence = "seen" | "confirmed" | "doubted" | "unasked";

export interface Review {
  byFinding: Map<string, Independence>;
  /** How to get the answers that are missing. */
  notes: string[];
}

/** Settles each finding that has enough sources to be VERIFIED. A critic's no stands for as long as its quotes do. */
export function reviewIndependence(job: Job, findings: Finding[]): Review {
  const doubted = new Set(readJsonIfSound<string[]>(join(job.dir, RECORD)));
  const byFinding = new Map(findings.map((each) => [each.id, standingOf(each, doubted)]));
  const unseen = findings.filter(({ id }) => byFinding.get(id) !== "seen");
  const unasked = unseen.filter(({ id }) => byFinding.get(id) === "unasked");
  if (unasked.length === 0) return { byFinding, notes: [] };

  const task = taskFor(unseen);
  // Named after the task, so that an answer is good for no other claims or quotes.
  const [prompt = "", reply = ""] = ["prompt", "reply"].map((part) =>
    join(job.dir, `review-${shortHash(task)}-${part}.md`),
  );
  const bytes = readIfThere(reply);
  const reading = bytes && readVerdict(decodeText(bytes), GATE, unseen.length);
  if (!reading || "problems" in reading) {
    writeWhole(prompt, render("skills/deep-research/review", { role: rolePrompt(CRITIC), reply, task, ...reading }));
    const ids = unasked.map(({ id }) => id).join(", ");
    return { byFinding, notes: [render("skills/deep-research/unreviewed", { ids, prompt, job: job.id }).trim()] };
  }
  for (const finding of unasked) {
    const met = reading.value.criteria.some(({ id, met }) => met && id === `C${unseen.indexOf(finding) + 1}`);
    byFinding.set(finding.id, met ? "confirmed" : "doubted");
    if (!met) writeWhole(join(job.dir, RECORD), jsonDocument([...doubted.add(keyOf(finding))]));
  }
  return { byFinding, notes: [] };
}

function standingOf(finding: Finding, doubted: Set<string>): Independence {
  if (doubted.has(keyOf(finding))) return "doubted";
  const { quotes } = finding;
  return quotes.every(({ credits }) => credits.length === 0) && areSeparatePapers(sourcesOf(quotes))
    ? "seen"
    : "unasked";
}

function keyOf({ quotes }: Finding): string {
  return shortHash(
    quotes
      .map(({ source, quote }) => `${source.location} ${oneLine(quote)}`)
      .sort()
      .join("\n"),
  );
}

function taskFor(findings: Finding[]): string {
  const text = (words: string): string => JSON.stringify(oneLine(words));
  const shown = render("skills/deep-research/review-shown", {
    counting: render("research/independence", {}),
    findings: findings.map(({ id, claim, quotes }) => ({
      id,
      claim: oneLine(claim),
      quotes: quotes.map(({ source, quote, context, credits }) => ({
        source: source.id,
        quote: text(quote),
        context: text(context),
        credits: credits.map(text).join(", "),
      })),
    })),
    works: sourcesOf(findings.flatMap(({ quotes }) => quotes)).map(workShown),
  });
  const criteria = criteriaList(findings.map(({ id }) => independenceCriterion(id)));
  return dispatchEnvelope(CRITIC, { GATE, CRITERIA: criteria, ARTIFACT: shown });
}
