import * as z from "zod/mini";
import type { Reading } from "../../../protocol/reading.ts";
import { described, list, maybe, some, words } from "../../../protocol/schema.ts";
import { oneLine } from "../../../protocol/text.ts";
import {
  authorityProblems,
  claimProblems,
  type Evidence,
  type Finding,
  FindingId,
  isSameQuote,
  repeatedIds,
} from "./findings.ts";
import { Id } from "./id.ts";

export const Joined = z.object({
  id: FindingId,
  claim: words(),
  from: described(some(Id), "The angles' findings that say this, such as A1-F2"),
  against: described(list(Id), "Those that contradict it"),
  primary_source: described(maybe(), "The id of a quoted source that is the authority on the whole claim, or null"),
});

type Joined = z.infer<typeof Joined>;

/** No finding or quote is lost: what was not joined stays as it is, and a contradiction marks both its sides. */
export function merge(question: string, found: Finding[], joined: Joined[]): Reading<Finding[]> {
  const unknown = joined.flatMap(({ id, from, against }) =>
    [...from, ...against]
      .filter((name) => !found.some((finding) => finding.id === name))
      .map((name) => `${id}: no angle has a finding ${name}. Use any of: ${found.map((each) => each.id).join(", ")}.`),
  );
  if (unknown.length > 0) return { problems: unknown };
  const rest = found.filter(({ id }) => !joined.some(({ from }) => from.includes(id)));
  const all = [
    ...joined,
    ...rest.map(({ id, claim }): Joined => ({ id, claim, from: [id], against: [], primary_source: null })),
  ];
  const evidence = (ids: string[], side: "quotes" | "against"): Evidence[] =>
    found.filter(({ id }) => ids.includes(id)).flatMap((finding) => finding[side]);
  const findings = all.map(({ id, claim, from, against, primary_source }) => {
    const opposing = joined.filter((other) => other.against.some((name) => from.includes(name)));
    const rivals = [...against, ...opposing.flatMap((other) => other.from)];
    const contrary = [...evidence(from, "against"), ...evidence(rivals, "quotes")];
    // An angle named its authority for its own wording, and a joined claim may say more.
    const alike = found.filter((each) => from.includes(each.id) && oneLine(each.claim) === oneLine(claim));
    const quotes = evidence(from, "quotes").map((one) => ({
      ...one,
      primary: primary_source
        ? one.source.id === primary_source.toUpperCase()
        : one.primary && alike.some((each) => each.quotes.includes(one)),
    }));
    return { id, claim, quotes: distinct(quotes), against: distinct(contrary) };
  });
  const reworded = findings.slice(0, joined.length);
  const problems = [
    ...repeatedIds(joined),
    ...reworded.flatMap((finding, at) => authorityProblems(finding, joined[at]?.primary_source)),
    ...reworded.flatMap((finding) => claimProblems(finding, question)),
  ];
  return problems.length > 0 ? { problems } : { value: findings };
}

function distinct(evidence: Evidence[]): Evidence[] {
  return evidence
    .filter((one, at) => evidence.findIndex((other) => isSameQuote(one, other)) === at)
    .map((one) => ({ ...one, primary: evidence.some((other) => other.primary && isSameQuote(one, other)) }));
}
