import { gateSteps, gateVerdicts } from "../../engine/gate.ts";
import { setCaveat } from "../../engine/lifecycle.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { type Citation, piecesOf } from "../../evidence/prose/citations.ts";
import { plain } from "../../protocol/markdown.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { fenced, oneLine } from "../../protocol/text.ts";
import { objections } from "../../protocol/verdict.ts";
import { domain, inlineOrPath, scopeText } from "./documents.ts";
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
import { citables, WEAK } from "./report/citable.ts";
import { type Findings, Report, referencesBib, reportProblems, reportText } from "./report/index.ts";
import { citedSentences } from "./report/shown.ts";
import { listEntries } from "./synthesize.ts";
import { firstOutput } from "./trial.ts";

export const REVIEW = "document.review";

const CRITERIA = [
  "Each numbered sentence says what the quotes and results that it cites say: not the opposite, not more, and of the same thing. One that cites nothing adds no claim that the report's entries lack.",
  "The title and the answer follow from the findings and any experiment, are no surer than the status of what they rest on, and pass over no contradiction or refutation that bears on them.",
  "Each figure in those sentences, in digits or in words, means what it means where it comes from. One that was worked out shows its working, and the working suits the claim.",
];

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
    title: "Writing the report",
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
      turn.remember("draft", turn.keep("report.md", reportText(recordOf(turn), report, turn.world.render)));
      return "written";
    },
    routes: { written: REVIEW },
  }),
  ...gateSteps<Memory>(REVIEW, {
    subject: "the report",
    id: "REPORT",
    phase: "DOCUMENT",
    criteria: () => CRITERIA,
    artifacts: (scene) => [kept(scene, "draft")],
    show: (scene) =>
      scene.world.render("research/report/shown", {
        report: fenced(scene.read(kept(scene, "draft"))),
        sentences: citedSentences(recordOf(scene), stored(scene, "report")),
        output: firstOutput(scene),
      }),
    domain,
    author: "document.write",
    onward: "end",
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

/** The report's answer. Its citations lead nowhere from here, so only their marks of weak support stay. */
export function gist(scene: ResearchScene): string[] {
  const { title, answer } = stored(scene, "report");
  const weak = citables(recordOf(scene)).filter(({ status }) => WEAK.includes(status));
  const marks = (citations: Citation[]): string => {
    const cited = weak.filter(({ id }) => citations.some((citation) => citation.id === id.toUpperCase()));
    return cited.length > 0 ? ` (${[...new Set(cited.map(({ status }) => status))].join(", ")})` : "";
  };
  let text = "";
  for (const piece of piecesOf(answer)) {
    if ("code" in piece) text += piece.code;
    else if ("text" in piece) text += piece.text;
    else text = text.trimEnd() + marks(piece.citations);
  }
  // Writers open with the verdict in bold.
  return [title, text.replace(/^\*\*([^*]+)\*\*/, "$1")];
}

function finish(turn: ResearchTurn): string {
  const { id, actionCount } = turn.state;
  const record = recordOf(turn);
  const path = sessionPath(id, "report.md");
  turn.publish(sessionPath(id, "references.bib"), referencesBib(record), `a${actionCount}`);
  turn.publish(path, finalText(turn, record), `a${actionCount}`);
  return path;
}

/** The bytes that its critic passed. After an override, the report says so and gives the objections. */
function finalText(turn: ResearchTurn, record: Findings): string {
  if (!turn.state.caveats[REVIEW]) return turn.read(kept(turn, "draft"));
  const objected = gateVerdicts(turn, REVIEW)
    .flatMap(objections)
    .map((text) => `This report's critic objected: ${text}`);
  return reportText(
    { ...record, waivers: [...record.waivers, ...objected] },
    stored(turn, "report"),
    turn.world.render,
  );
}
