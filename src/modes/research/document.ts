import { setCaveat } from "../../engine/lifecycle.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { plain } from "../../protocol/markdown.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { oneLine } from "../../protocol/text.ts";
import { inlineOrPath, scopeText } from "./documents.ts";
import { pathsShown } from "./experiment.ts";
import {
  hypothesesOf,
  keepJson,
  type Memory,
  type ResearchScene,
  type ResearchTurn,
  ROLE,
  stored,
  trialsOf,
} from "./memory.ts";
import { criterionText } from "./metric.ts";
import { earlierTrials, recordOf } from "./record.ts";
import { Report, referencesBib, reportProblems, reportText } from "./report/index.ts";
import { listEntries } from "./synthesize.ts";

export const documentSteps: Steps<Memory> = {
  document: {
    kind: "decide",
    phase: "DOCUMENT",
    decide(turn) {
      const { untested, trial } = turn.memory;
      const inconclusive = trial && stored(turn, "trial").outcome.verdict === "inconclusive";
      setCaveat(
        turn,
        "experiment",
        untested ? "hypothesis not tested" : inconclusive ? "experiment inconclusive" : null,
      );
      const changed = pathsShown((trial && stored(turn, "trial").changed) || []);
      setCaveat(turn, "inputs", changed ? `changed during the experiment: ${changed}` : null);
      setCaveat(turn, "redone", earlierTrials(turn).length > 0 ? "experiment redone after a result" : null);
      listEntries(turn);
      return "write";
    },
    routes: { write: "document.write" },
  },
  "document.write": worker<Memory, Report>({
    phase: "DOCUMENT",
    role: ROLE,
    template: "research/document",
    data: (scene) => ({
      guide: scene.world.render("research/report/guide", {}),
      scope: scopeText(scene),
      entries: inlineOrPath(scene, kept(scene, "entryList")),
    }),
    result: Report,
    check: (scene, report) => reportProblems(recordOf(scene), report),
    accept(turn, report) {
      keepJson(turn, "report", report);
      return "written";
    },
    routes: { written: "end" },
  }),
  end: { kind: "end", phase: "DOCUMENT", finish, routes: {} },
};

/** Every trial that did not verify its hypothesis; null while there is none. */
export function negativeResults(scene: ResearchScene): string | null {
  const trials = trialsOf(scene)
    .filter(({ outcome }) => outcome.verdict !== "verified")
    .map(({ id, hypothesis, design, outcome, outputs }) => ({
      id,
      hypothesis,
      statement: plain(hypothesesOf(scene).find((each) => each.id === hypothesis)?.statement ?? ""),
      procedure: plain(oneLine(design.procedure)),
      criterion: criterionText(design.metric),
      verdict: outcome.verdict,
      reason: plain(outcome.reason),
      values: outcome.values.map((value) => value ?? "none").join(", "),
      outputs: outputs.map(({ path }) => path),
    }));
  return trials.length > 0 ? scene.world.render("research/negative-results", { trials }) : null;
}

function finish(turn: ResearchTurn): string {
  const { id, actionCount } = turn.state;
  const record = recordOf(turn);
  const path = sessionPath(id, "report.md");
  turn.publish(sessionPath(id, "references.bib"), referencesBib(record), `a${actionCount}`);
  turn.publish(path, reportText(record, stored(turn, "report"), turn.world.render), `a${actionCount}`);
  return path;
}
