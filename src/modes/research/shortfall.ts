import { setCaveat } from "../../engine/lifecycle.ts";
import { ABORT, type AskStep, type Steps } from "../../engine/mode.ts";
import { failedSources, giveSources } from "../../engine/sources.ts";
import { oneLine, visible } from "../../protocol/text.ts";
import { evidenceOf, harvestOf, type Memory, type ResearchScene } from "./memory.ts";
import { quotaOf, shortfalls, tally } from "./quota.ts";

const MOST_LISTED = 20;

export const shortfallSteps: Steps<Memory> = {
  count: {
    kind: "decide",
    phase: "RETRIEVE",
    decide(turn) {
      if (evidenceOf(turn).length === 0) return "empty";
      const unmet = shortfalls(turn).join(", ");
      if (unmet && !turn.memory.shortfallAsked) return "short";
      setCaveat(turn, "quota", unmet ? `waiver: ${unmet}` : null);
      return "enough";
    },
    routes: { enough: "triangulate", short: "short", empty: "empty" },
  },
  short: question("Too few sources were found.", {}, "count"),
  empty: question("No quote was found in any source.", { empty: true }),
  barren: question("No finding is verified or primary.", { barren: true }, "synthesize"),
  supply: {
    kind: "ask",
    gateId: "SOURCES",
    template: "research/supply",
    data: () => ({}),
    blocked: "The session waits for more sources.",
    accept(turn, answer) {
      const lines = answer.split(/[\r\n]+/).map((line) => line.trim().replace(/^(["'])(.*)\1$/, "$2"));
      giveSources(turn, lines.filter(Boolean));
      turn.remember("errand", "supplied");
      return "supplied";
    },
    routes: { supplied: "retrieve" },
  },
};

/** With no `waive` step there is nothing to go on with. */
function question(blocked: string, about: { empty?: true; barren?: true }, waive?: string): AskStep<Memory> {
  const routes = { supply: "supply", ...(waive && { waive }), stop: ABORT };
  return {
    kind: "ask",
    gateId: "SHORTFALL",
    template: "research/shortfall",
    data: (scene) => ({ ...about, have: tally(scene), need: quotaOf(scene), missing: missing(scene) }),
    options: Object.keys(routes),
    blocked,
    accept(turn, choice) {
      turn.remember("shortfallAsked", true);
      if (about.barren && choice === "waive") setCaveat(turn, "barren", "waiver: no verified or primary finding");
      return choice;
    },
    routes,
  };
}

function missing(scene: ResearchScene): string[] {
  const { dropped, notFound, lost } = harvestOf(scene);
  const failed = failedSources(scene);
  const unquoted = dropped.filter(({ source }) => !failed.some(({ location }) => location === source));
  const lines = [
    ...failed.map(({ location, reason }) => `${location}: ${reason}`),
    ...unquoted.map(({ source, reason }) => `A claim from ${source}: ${reason}`),
    ...lost.map(({ branch, reason }) => `The search for "${branch}" was lost (${reason})`),
    ...notFound,
  ];
  return [...new Set(lines)].slice(0, MOST_LISTED).map((line) => visible(oneLine(line, 300)));
}
