import type { Audit, Findings } from "../../engine/audit.ts";
import { knowledge } from "../../engine/views.ts";
import { citationOf } from "./course/citations.ts";
import { masteryOf, outcomeText } from "./lesson/index.ts";
import { courseOf, listed, type Memory, practiceOf, stored, type TeachScene, textsOf } from "./memory.ts";

export const audit: Audit<Memory> = {
  check({ scene }, findings) {
    const sources = textsOf(scene);
    const concepts = scene.memory.plan ? stored(scene, "plan").concepts : [];
    const quoting = [
      ...concepts.map((cited) => ({ what: `concept ${cited.id}`, cited })),
      ...listed(scene, "explanations").map((each, at) => ({ what: `unit ${at + 1}`, cited: each?.definition })),
    ];
    for (const { what, cited } of quoting) {
      if (!cited?.quote) continue;
      if (citationOf(cited, sources)) findings.checked("quotes");
      else findings.checked("quotes", `The quote of ${what} is not in the snapshot of ${cited.source}.`);
    }
    if (scene.state.status === "completed") checkMastery(scene, findings);
  },
};

function checkMastery(scene: TeachScene, findings: Findings): void {
  const { caveats, outcome } = scene.state;
  const earned = outcomeText(masteryOf({ ...courseOf(scene), ...practiceOf(scene) }));
  if (caveats.mastery === earned && outcome?.includes(earned)) return;
  const text = `The outcome is not what the grades give for each concept, which is: ${earned}`;
  // A lesson with no record for each concept ended when one passed answer counted for all. Its record is still sound.
  if (knowledge(scene).some(({ section }) => section === "Mastery")) findings.checked("gates", text);
  else findings.note("unproven", text);
}
