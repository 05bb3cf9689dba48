import { join } from "node:path";
import {
  type Doubt,
  doubtIn,
  objectionsTo,
  repeats,
  type SupportedClaim,
} from "../../../evidence/independence/doubts.ts";
import { independenceCriterion, workShown } from "../../../evidence/standing.ts";
import { dispatchEnvelope } from "../../../protocol/envelope.ts";
import { shortHash } from "../../../protocol/hash.ts";
import { quotationProblems } from "../../../protocol/own-reply.ts";
import { decodeText, jsonDocument, oneLine } from "../../../protocol/text.ts";
import { criteriaList, readVerdict } from "../../../protocol/verdict.ts";
import { render, rolePrompt } from "../../../runtime/render.ts";
import { readIfThere, readJsonIfSound, writeWhole } from "../../../store/files.ts";
import type { Job } from "../job.ts";
import { type Finding, sourcesOf } from "./findings.ts";

const CRITIC = "cs-scientist-critic";
const GATE = "INDEPENDENCE";
const RECORD = "reviews.json";

/** Whether a finding's sources are independent works: as a critic found, or not known yet. */
export type Independence = "confirmed" | "doubted" | "unasked";

export interface Review {
  byFinding: Map<string, Independence>;
  /** How to get the answers that are missing. */
  notes: string[];
}

interface Answers {
  confirmed: SupportedClaim[];
  doubts: Doubt[];
  /** The question that a critic has yet to answer. */
  asked?: { task: string; claims: SupportedClaim[] };
}

/** Settles each finding that has enough sources to be VERIFIED. */
export function reviewIndependence(job: Job, findings: Finding[]): Review {
  const record = join(job.dir, RECORD);
  const answers = readJsonIfSound<Answers>(record) ?? { confirmed: [], doubts: [] };
  // First, so that a no counts even if the draft has changed since it was given.
  const problems = takeReply(job, answers);
  const byFinding = new Map(findings.map((each) => [each.id, standingOf(supportedClaim(each), answers)]));
  const unasked = findings.filter(({ id }) => byFinding.get(id) === "unasked");
  const notes: string[] = [];
  if (unasked.length > 0) {
    const task = taskFor(unasked, answers.doubts);
    const [prompt, reply] = [fileFor(job, task, "prompt"), fileFor(job, task, "reply")];
    const data = { role: rolePrompt(CRITIC), reply, task, problems: task === answers.asked?.task ? problems : [] };
    writeWhole(prompt, render("skills/deep-research/review", data));
    answers.asked = { task, claims: unasked.map(supportedClaim) };
    const ids = unasked.map(({ id }) => id).join(", ");
    notes.push(render("skills/deep-research/unreviewed", { ids, prompt, job: job.id }).trim());
  }
  writeWhole(record, jsonDocument(answers));
  return { byFinding, notes };
}

/** Adds the critic's reply to `answers`, if there is one, or says why it cannot be accepted. */
function takeReply(job: Job, answers: Answers): string[] {
  const { asked } = answers;
  const bytes = asked && readIfThere(fileFor(job, asked.task, "reply"));
  if (!bytes) return [];
  const reply = decodeText(bytes);
  const reading = readVerdict(reply, GATE, asked.claims.length);
  if ("problems" in reading) return reading.problems;
  const quoted = quotationProblems(CRITIC, reply, rolePrompt(CRITIC) + asked.task);
  if (quoted.length > 0) return quoted;
  const { verdict, questions } = reading.value;
  for (const [at, claim] of asked.claims.entries()) {
    const doubt = doubtIn(reading.value, `C${at + 1}`, claim);
    if (doubt) answers.doubts.push(doubt);
    else if (verdict === "HUMAN_REQUIRED") answers.doubts.push({ ...claim, objection: oneLine(questions.join(" ")) });
    else answers.confirmed.push(claim);
  }
  answers.asked = undefined;
  return [];
}

/** Named after the task, so that an answer is good for no other claims or quotes. */
function fileFor(job: Job, task: string, part: "prompt" | "reply"): string {
  return join(job.dir, `review-${shortHash(task)}-${part}.md`);
}

function standingOf(finding: SupportedClaim, { confirmed, doubts }: Answers): Independence {
  if (doubts.some((doubt) => repeats(finding, doubt))) return "doubted";
  return confirmed.some((each) => JSON.stringify(each) === JSON.stringify(finding)) ? "confirmed" : "unasked";
}

function supportedClaim({ claim, quotes }: Finding): SupportedClaim {
  return {
    claim: oneLine(claim),
    sources: sourcesOf(quotes).map(({ location }) => location),
    support: quotes
      .map(({ source, quote, context }) => shortHash(`${source.location} ${oneLine(quote)} ${context}`))
      .sort(),
  };
}

function taskFor(findings: Finding[], doubts: Doubt[]): string {
  const text = (words: string): string => JSON.stringify(oneLine(words));
  const shown = render("skills/deep-research/review-shown", {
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
  const criteria = criteriaList(
    findings.map((each) => independenceCriterion(each.id, objectionsTo(supportedClaim(each), doubts))),
  );
  return dispatchEnvelope(CRITIC, { GATE, CRITERIA: criteria, ARTIFACT: shown });
}
