import { type Steps, worker } from "../../engine/mode.ts";
import type { FanOut } from "../../engine/state.ts";
import { plural } from "../../protocol/text.ts";
import { acceptedResult } from "../../protocol/worker-result.ts";
import { evidenceText, givenText, questionOf } from "./documents.ts";
import { harvestOf, keepJson, type Memory, type ResearchScene, type ResearchTurn, ROLE, stored } from "./memory.ts";
import { quotaOf, tally } from "./quota.ts";
import { checkClaim, quoteProblems } from "./quotes.ts";
import { type Angle, Retrieved } from "./results.ts";

/** After this many refusals a bad quote is dropped, so that it does not take the good ones with it. */
const LAST_TRY = 2;

export const retrieveSteps: Steps<Memory> = {
  retrieve: worker<Memory, Retrieved>({
    title: "Searching for sources and quotes",
    phase: "RETRIEVE",
    role: ROLE,
    template: "research/retrieve",
    fanOut: { branches, join: gather },
    thread: ({ memory, branch }) => `retrieve ${memory.rounds} ${branch}`,
    data(scene) {
      const angles = stored(scene, "angles");
      const { errand, gap } = scene.memory;
      return {
        question: questionOf(scene),
        given: givenText(scene),
        // Angles find some of the same sources, so each aims above its share.
        sources: Math.ceil(quotaOf(scene).sources / angles.length) + 1,
        angle: angleOf(scene, scene.branch),
        supplied: errand === "supplied",
        gap: errand === "gap" && gap && scene.read(gap),
      };
    },
    access: () => ({ web: true, snapshot: true }),
    result: Retrieved,
    check: (scene, result, action) => (action.rejections < LAST_TRY ? quoteProblems(scene, result) : []),
    accept: () => "gathered",
    routes: { gathered: "count" },
  }),
};

function branches(scene: ResearchScene): string[] {
  const { errand } = scene.memory;
  return errand === "angles" ? stored(scene, "angles").map((_, at) => `angle-${at + 1}`) : [errand];
}

function angleOf(scene: ResearchScene, branch: string): Angle | undefined {
  return scene.memory.errand === "angles" ? stored(scene, "angles")[branches(scene).indexOf(branch)] : undefined;
}

/** Ids follow the order of the angles, not the order in which their workers finished. */
function gather(turn: ResearchTurn, outcome: FanOut): string {
  const { evidence, dropped, notFound, lost } = harvestOf(turn);
  for (const ref of outcome.branches.flatMap((branch) => outcome.done[branch] ?? [])) {
    const { claims, not_found } = acceptedResult(turn.read(ref), Retrieved);
    notFound.push(...not_found);
    for (const checked of claims.map((claim) => checkClaim(turn, claim))) {
      if ("dropped" in checked) dropped.push(checked.dropped);
      else {
        const { source, quote, claim } = checked.found;
        const known = evidence.some(
          (other) => other.source === source && other.quote === quote && other.claim === claim,
        );
        if (!known) evidence.push({ id: `P${evidence.length + 1}`, ...checked.found });
      }
    }
  }
  for (const [branch, reason] of Object.entries(outcome.lost))
    lost.push({ branch: angleOf(turn, branch)?.title ?? branch, reason });
  keepJson(turn, "harvest", { evidence, dropped, notFound, lost });
  turn.remember("evidenceList", turn.keep("evidence.md", evidenceText(turn)));
  turn.remember("rounds", turn.memory.rounds + 1);
  turn.announce(
    `Found ${plural(evidence.length, "quote")} in ${plural(tally(turn).sources, "source")}; ${dropped.length} dropped.`,
  );
  return "gathered";
}
