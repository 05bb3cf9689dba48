import { oneLine } from "../../../protocol/text.ts";
import { type Findings, hypothesisStatus, runsText, sourcesOfClaim } from "./findings.ts";

export interface Citable {
  id: string;
  status: string;
  text: string;
  /** Where a figure cited to it may come from, besides its text. */
  backing: string[];
}

export function citables(findings: Findings): Citable[] {
  const { hypothesis, experiment } = findings;
  const all: Citable[] = findings.claims.map((claim) => {
    const sources = sourcesOfClaim(findings, claim);
    const { id, status, text, quotes } = claim;
    return {
      id,
      status,
      text,
      backing: [...quotes.map(({ text }) => text), ...sources.map(({ title, year }) => `${title}; ${year ?? ""}`)],
    };
  });
  const measured = experiment ? [`${experiment.metric.meaning}: ${runsText(experiment)}`, experiment.procedure] : [];
  if (hypothesis) {
    const { id, text, refutedIf } = hypothesis;
    all.push({ id, status: hypothesisStatus(findings), text, backing: [refutedIf, ...measured] });
  }
  if (experiment) all.push({ id: experiment.id, status: "experiment", text: measured.join(". "), backing: [] });
  const textsOf = (ids: string[]): string[] => all.filter(({ id }) => ids.includes(id)).map(({ text }) => text);
  for (const { id, text, claims } of findings.contradictions)
    all.push({ id, status: "contradiction", text, backing: textsOf(claims) });
  for (const { id, text, evidence } of findings.inferences)
    all.push({ id, status: "inference", text, backing: textsOf(evidence) });
  return [
    ...all,
    ...findings.openQuestions.map((text, at) => ({ id: `Q${at + 1}`, status: "open question", text, backing: [] })),
  ];
}

export function citableList(findings: Findings): string {
  return citables(findings)
    .map(({ id, status, text }) => `- ${id} (${status}): ${oneLine(text)}`)
    .join("\n");
}
