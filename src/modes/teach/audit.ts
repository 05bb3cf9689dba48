import type { Audit } from "../../engine/audit.ts";
import { citationOf } from "./course/citations.ts";
import { listed, type Memory, stored, textsOf } from "./memory.ts";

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
  },
};
