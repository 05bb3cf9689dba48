import type { KnowledgeEntry } from "cs-scientist/mode";
import { oneLine } from "cs-scientist/mode";
import { type Claim, hypothesisStatus, type ResearchRecord, runsText, sourcesOfClaim } from "./record.ts";

export function entryLine({ id, tag, text }: KnowledgeEntry): string {
  return `- [${tag}] ${oneLine(text)} <!-- id: ${id} -->`;
}

export function knowledgeEntries(record: ResearchRecord): KnowledgeEntry[] {
  const { claims, inferences, contradictions, openQuestions } = record;
  const open = (id: string, text: string): KnowledgeEntry => ({ id, section: "Open questions", tag: "OPEN", text });
  return [
    ...claims.map((claim) => claimEntry(record, claim)),
    ...testedEntries(record),
    ...inferences.map(({ id, text, evidence }) => ({
      id,
      section: "Synthesis",
      tag: "SYNTHESIS",
      text: `${inert(text)} | Evidence: ${evidence.join(", ")}`,
    })),
    ...contradictions.map(({ id, text, claims }) => open(id, `${inert(text)} | Contradiction: ${claims.join(", ")}`)),
    ...openQuestions.map((text, at) => open(`Q${at + 1}`, inert(text))),
  ];
}

function claimEntry(record: Pick<ResearchRecord, "sources">, claim: Claim): KnowledgeEntry {
  const { id, status, reason } = claim;
  const sources = sourcesOfClaim(record, claim);
  const cited = sources.map(({ title, year, location }) => inert(`${title}, ${year ?? "n.d."}, ${location}`));
  const text = inert(claim.text) + (cited.length > 0 ? ` — Source: ${cited.join("; ")}` : "");
  if (status === "verified")
    return { id, section: "Verified", tag: tagged("VERIFIED", sources.map(({ id }) => id).join(", ")), text };
  if (status === "fact") return { id, section: "Facts", tag: "FACT", text };
  if (status === "refuted")
    return { id, section: "Refuted", tag: tagged("REFUTED", reason ?? "no reason recorded"), text };
  return { id, section: "Hypotheses", tag: tagged("HYPOTHESIS", id), text };
}

function testedEntries(record: ResearchRecord): KnowledgeEntry[] {
  const { hypothesis, experiment } = record;
  if (!hypothesis) return [];
  const { id } = hypothesis;
  const text = `${inert(hypothesis.text)} | Evidence: ${hypothesis.evidence.join(", ")} | Refuted if: ${inert(hypothesis.refutedIf)}`;
  const untested = { id, section: "Hypotheses", tag: tagged("HYPOTHESIS", id), text };
  if (!experiment) return [untested];
  const ran = experiment.command === null ? "run by the person" : "recorded run";
  const why = `experiment ${experiment.id}, ${ran}, ${experiment.outcome.reason}`;
  const entries = {
    hypothesis: untested,
    verified: { id, section: "Verified", tag: tagged("VERIFIED", why), text },
    refuted: { id, section: "Refuted", tag: tagged("REFUTED", why), text },
  };
  const result = `${inert(runsText(experiment))} — Source: ${inert(experiment.command ?? "output pasted by the person")}, ${ran}`;
  return [entries[hypothesisStatus(record)], { id: experiment.id, section: "Experiments", tag: "FACT", text: result }];
}

function tagged(name: string, detail: string): string {
  return `${name}: ${inert(detail.replace(/[[\]]/g, ""))}`;
}

/** Text that can open no field, comment, element or link. The entities read as before once rendered. */
function inert(text: string): string {
  return oneLine(text)
    .replace(/<(?=[^\s=\d])/g, "&lt;")
    .replace(/\](?=\()/g, "&#93;")
    .replace(/\b((?:sources?|fuentes?|evidence|evidencia|contradicts|contradice|refuted if)[*_]*\s*):/gi, "$1&#58;");
}
