import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { claimEntry, inert } from "../../../../modes/research/report/knowledge.ts";
import { CLAIM_STATUS, earnedTag, independenceAmong, SOURCES_TO_VERIFY } from "../../../evidence/standing.ts";
import { validateKnowledge } from "../../../protocol/knowledge-file.ts";
import { inline, locationText, plain } from "../../../protocol/markdown.ts";
import type { Reading } from "../../../protocol/reading.ts";
import { described, list, words } from "../../../protocol/schema.ts";
import { firstFew, oneLine, plural } from "../../../protocol/text.ts";
import { render } from "../../../runtime/render.ts";
import { headingsField, headingsOf } from "../headings.ts";
import type { Job } from "../job.ts";
import { noticeField, noticeOf } from "../notice.ts";
import type { Product } from "../skill.ts";
import { jobSources, unreadSources } from "../sources.ts";
import { bylineOf, type Evidence, evidenceOf, type Finding, sourcesOf } from "./findings.ts";
import { groundingProblems } from "./grounding.ts";
import { Id } from "./id.ts";
import { type Independence, reviewIndependence } from "./review.ts";

const STATUSES = ["confirmed", "insufficient", "contradictory", "open"] as const;
const MOST_UNQUOTED = 20;
const HEADINGS = {
  confirmed: "Confirmed",
  insufficient: "Insufficient",
  contradictory: "Contradictory",
  open: "Open",
  sources: "Sources",
};

export const Conclusion = z.object({
  answer: words("One paragraph, no surer than the findings that it rests on"),
  rests_on: described(list(Id), "The ids of those findings, of any status"),
  headings: headingsField(HEADINGS),
  notice: noticeField("deep-research"),
});

interface Inquiry extends z.infer<typeof Conclusion> {
  question: string;
  /** Sources have one id each throughout. */
  findings: Finding[];
  angles?: { id: string; title: string; lost: string | null }[];
}

interface Judged extends Finding {
  status: (typeof STATUSES)[number];
  tag: keyof typeof CLAIM_STATUS;
  independent: number;
  /** Only where there are enough sources to verify it. */
  reviewed: Independence | undefined;
}

/** Gives each finding its status, and writes the page, which is itself a valid knowledge base. */
export function findingsPage(job: Job, inquiry: Inquiry): Reading<Product> {
  const { question, answer, rests_on, angles = [] } = inquiry;
  const sources = sourcesOf(evidenceOf(inquiry.findings));
  const count = independenceAmong(sources);
  const counted = inquiry.findings.map((each) => ({
    ...each,
    independent: count(each.quotes.map(({ source }) => source.id)),
  }));
  const review = reviewIndependence(
    job,
    counted.filter(({ independent, against }) => independent >= SOURCES_TO_VERIFY && against.length === 0),
  );
  const findings = counted.map((each) => judge({ ...each, reviewed: review.byFinding.get(each.id) }));
  const problems = answerProblems(inquiry, findings, sources.length);
  if (problems.length > 0) return { problems };
  const stored = jobSources(job);
  const unquoted = stored
    .filter(({ given, location }) => given && !sources.some((source) => source.location === location))
    .map(({ location }) => locationText(location));
  // The job may have read one since, or an angle may have.
  const read = new Set([...stored, ...sources].map(({ location }) => location));
  const unread = unreadSources(job).filter((location) => !read.has(location));
  const headings = headingsOf(HEADINGS, inquiry.headings, STATUSES);
  const page = render("skills/deep-research/page", {
    question: inline(question),
    answer: inline(answer),
    notice: noticeOf("deep-research", inquiry.notice),
    basis: findings
      .filter(({ id }) => rests_on.includes(id))
      .map(({ id, status }) => `${id} (${headings[status]})`)
      .join(", "),
    angles: angles.map(({ id, title, lost }) => ({ id, title: inline(title), lost })),
    groups: STATUSES.map((status) => ({
      heading: headings[status],
      findings: findings.filter((each) => each.status === status).map(shown),
    })).filter((group) => group.findings.length > 0),
    headings,
    unquoted: firstFew(unquoted, MOST_UNQUOTED),
    unread: firstFew(unread.map(locationText), MOST_UNQUOTED),
    sources: sources.map(({ id, title, location, abstractOnly }) => ({
      id,
      title: plain(title),
      location: locationText(location),
      abstractOnly,
    })),
  });
  const lines = page.split("\n");
  const invalid = validateKnowledge(page).map(({ code, line, message }) => {
    if (code === "TAG_CONSISTENCY") return "headings: kb validate takes one to mean verified or refuted. Reword it.";
    const id = /<!-- id: (\S+) -->$/.exec(lines[line - 1] ?? "")?.[1] ?? oneLine(lines[line - 1] ?? "", 60);
    return `${id} would fail kb validate (${code}): ${message.replace(/ \(line \d+\)/g, "")}`;
  });
  return invalid.length > 0
    ? { problems: [...new Set(invalid)] }
    : { value: { page, notes: isAngle(job) ? [] : review.notes } };
}

function judge(finding: Omit<Judged, "status" | "tag">): Judged {
  const { quotes, against, independent, reviewed } = finding;
  if (quotes.length === 0) return { ...finding, tag: "HYPOTHESIS", status: "open" };
  if (against.length > 0) return { ...finding, tag: "HYPOTHESIS", status: "contradictory" };
  const tag = earnedTag(
    reviewed === "confirmed" ? independent : 0,
    quotes.some(({ primary }) => primary),
  );
  return { ...finding, tag, status: tag === "HYPOTHESIS" ? "insufficient" : "confirmed" };
}

/** An angle's page goes to nobody: the merge has its own critic, for the sources of all the angles. */
function isAngle(job: Job): boolean {
  return existsSync(join(job.dir, "prompt.md"));
}

function answerProblems(
  { question, answer, rests_on, angles = [] }: Inquiry,
  findings: Judged[],
  sources: number,
): string[] {
  const ids = findings.map(({ id }) => id);
  const unknown = rests_on.filter((id) => !ids.includes(id));
  if (unknown.length > 0)
    return [`rests_on: there is no finding ${unknown.join(", ")}. Use any of: ${ids.join(", ")}.`];
  if (rests_on.length === 0 && findings.some(({ status }) => status !== "open"))
    return ["rests_on is empty. Give the ids of the findings that the answer rests on."];
  const cited = findings.filter(({ id }) => rests_on.includes(id));
  const evidence = evidenceOf(cited);
  const quotable = evidence.flatMap(({ quote, source }) => [quote, ...bylineOf(source)]);
  const counts = [sources, angles.length, SOURCES_TO_VERIFY, ...cited.map(({ independent }) => independent)];
  // A claim is a model's wording, so it lends no figure.
  const texts = [...quotable, ...rests_on, counts.join("; ")];
  return groundingProblems("answer", answer, { name: "the findings of rests_on", texts, quotable, question });
}

function shown({ id, claim, status, tag, independent, reviewed, quotes, against }: Judged): object {
  const sources = sourcesOf(quotes);
  const cited = quotes.map(({ source, quote, page }) => ({ source: source.id, text: quote, page }));
  const entry =
    status === "open"
      ? { tag: "OPEN", text: inert(claim) }
      : claimEntry({ sources }, { id, text: claim, status: CLAIM_STATUS[tag], quotes: cited });
  const quoted = ({ source, quote, page }: Evidence): object => ({ source: source.id, text: inline(quote), page });
  return {
    ...entry,
    id,
    independent,
    sources: plural(sources.length, "source"),
    several: sources.length > 1,
    unsure: independent > 1 && !reviewed,
    ...(reviewed && { [reviewed]: true }),
    needed: status === "insufficient" && SOURCES_TO_VERIFY,
    primary: tag === "FACT" && quotes.find(({ primary }) => primary)?.source.id,
    quotes: quotes.map(quoted),
    against: against.map(quoted),
  };
}
