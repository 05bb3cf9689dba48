import type { Audit, Audited, Findings } from "../../engine/audit.ts";
import { sourcesOf, sourceText } from "../../engine/sources.ts";
import { containsQuote } from "../../evidence/quote.ts";
import { independenceCriterion } from "../../evidence/standing.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { REVIEW } from "./document.ts";
import { tagFindings } from "./findings.ts";
import { evidenceOf, findingsOf, type Memory, type ResearchScene } from "./memory.ts";

export const audit: Audit<Memory> = {
  check(session, findings) {
    const { scene } = session;
    const texts = new Map(sourcesOf(scene).map((source) => [source.id, sourceText(scene, source)]));
    for (const { id, source, quote } of evidenceOf(scene)) {
      if (containsQuote(texts.get(source) ?? "", quote)) findings.checked("quotes");
      else findings.checked("quotes", `The quote of ${id} is not in the snapshot of ${source}.`);
    }
    checkTags(session, findings);
    if (scene.state.status === "completed") checkReport(scene, findings);
  },
};

/** Counts each finding's sources again. Findings that are still before their gate are not tagged yet. */
function checkTags({ scene, commits }: Audited<Memory>, findings: Findings): void {
  if (scene.state.phase === "TRIANGULATE" || !scene.memory.findings) return;
  const recorded = findingsOf(scene);
  const asked = commits
    .flatMap(({ events }) => events)
    .flatMap((event) =>
      event.type === "action_opened" && event.action.step === "triangulate.review" ? event.action : [],
    )
    .map((action) => ("prompt" in action ? scene.read(action.prompt) : ""))
    .join("");
  const unasked: string[] = [];
  for (const [at, earned] of tagFindings(scene, { findings: recorded }).entries()) {
    const { id, tag } = recorded[at] ?? earned;
    if (tag !== earned.tag && tag !== "HYPOTHESIS" && earned.tag !== "VERIFIED") {
      const rule = "Parts or versions of one work count once, and cs-scientist's own output not at all";
      findings.checked("quotes", `${id} is tagged ${tag}, and its sources earn ${earned.tag}. ${rule}.`);
    } else if (tag === "VERIFIED" && !asked.includes(independenceCriterion(id))) {
      unasked.push(id);
    }
  }
  if (unasked.length > 0)
    findings.note("unproven", `No critic was asked whether the sources are different works: ${unasked.join(", ")}.`);
}

function checkReport(scene: ResearchScene, findings: Findings): void {
  const { draft } = scene.memory;
  const path = sessionPath(scene.state.id, "report.md");
  if (!draft) findings.note("unproven", `No critic read ${path}.`);
  else if (!scene.state.caveats[REVIEW] && scene.accepted(path).hash !== draft.hash)
    findings.checked("gates", `${path} is not the report that its critic passed.`);
}
