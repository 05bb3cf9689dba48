import type { Audit } from "../../engine/audit.ts";
import { containsQuote } from "../../evidence/quote.ts";
import type { Ref } from "../../protocol/action.ts";
import { type Memory, packPaths, TASKS } from "./pack.ts";
import { evaluationAt, lowScores, PASS_MARK, planOf } from "./results.ts";

export const audit: Audit<Memory> = {
  check({ scene, commits, inProject }, findings) {
    const results = new Map<string, Ref>();
    for (const event of commits.flatMap(({ events }) => events)) {
      if (event.type === "result_accepted") results.set(event.id, event.result);
      if (event.type !== "gate_judged" || event.verdict !== "PASS") continue;
      const result = TASKS.some(({ id }) => id === event.gate) && results.get(event.action);
      const low = result ? lowScores(evaluationAt(scene, result)) : [];
      if (low.length > 0)
        findings.checked("gates", `${event.gate} passed at ${event.action} with ${low.join(", ")} under ${PASS_MARK}.`);
    }
    // The question is the person's own file, and the session keeps no copy of it.
    const { question } = packPaths(scene);
    if (!inProject || !scene.state.results.plan) return;
    const text = scene.fileText(question);
    const lost = planOf(scene).background.filter(({ quote }) => !containsQuote(text, quote));
    if (lost.length > 0) findings.note("drift", `${question} no longer holds all that the contract quotes from it.`);
  },
};
