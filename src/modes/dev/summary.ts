import { jsonAt, kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { codeSpan, plain } from "../../protocol/markdown.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { fenced, firstFew, oneLine, plural } from "../../protocol/text.ts";
import { runIn } from "./bench.ts";
import { scopeText } from "./documents.ts";
import { recordOutcome } from "./knowledge.ts";
import { plannedFiles } from "./ledger.ts";
import {
  type DevScene,
  type DevTurn,
  designOf,
  keepJson,
  type Memory,
  scopeOf,
  stored,
  tasksOf,
  verifierCommands,
} from "./memory.ts";
import { panelRows } from "./panels.ts";
import { provenRequirements } from "./proofs.ts";
import { runInWords, runLine } from "./record.ts";
import { Summary } from "./results.ts";
import { otherCaveats, recordShortfalls, shortfallsOf } from "./shortfalls.ts";
import type { Verified } from "./verify.ts";

const MOST_NAMED = 6;

export const summarySteps: Steps<Memory> = {
  document: {
    kind: "decide",
    phase: "DOCUMENT",
    decide(turn) {
      if (!isQuick(turn)) return "write";
      keepJson(turn, "summary", plainSummary(turn));
      return "rendered";
    },
    routes: { write: "summary", rendered: "current" },
  },
  summary: worker<Memory, Summary>({
    title: "Writing the summary",
    phase: "DOCUMENT",
    role: "cs-scientist-dev",
    template: "dev/document",
    data: (scene) => ({
      scope: scopeText(scene),
      plan: sessionPath(scene.state.id, "plan.md"),
      diff: scene.pathOf(kept(scene, "diff")),
    }),
    result: Summary,
    accept(turn, summary) {
      keepJson(turn, "summary", summary);
      return "written";
    },
    routes: { written: "current" },
  }),
  end: { kind: "end", phase: "DOCUMENT", finish, routes: {} },
};

function plainSummary(scene: DevScene): Summary {
  const commands = verifierCommands(scene);
  return {
    status: "done",
    built: tasksOf(scene)
      .map(({ title }) => `- ${oneLine(title)}`)
      .join("\n"),
    how_to_run: commands.length > 0 ? fenced(commands.join("\n")) : "",
    limitations: [],
  };
}

export function gist(scene: DevScene): string[] {
  const { built, limitations } = stored(scene, "summary");
  const { changed } = jsonAt<Verified>(scene, kept(scene, "verified"));
  const runs = verifierCommands(scene).flatMap((command) => runIn(scene, "verified", command) ?? []);
  const shortfalls = shortfallsOf(scene).map(({ meaning, items }) => {
    const names = items.map(({ name }) => name);
    return `${meaning}: ${firstFew(names, MOST_NAMED)}`;
  });
  return [
    ...built
      .split("\n")
      .filter((line) => line.trim())
      .slice(0, MOST_NAMED),
    `Changed: ${firstFew(changed, MOST_NAMED) || "no file"}`,
    ...runs.map((run) => `Ran ${runInWords(scene, run)}`),
    ...shortfalls,
    ...otherCaveats(scene).map((text) => `Note: ${text}`),
    ...(limitations.length > 0 ? [`The summary lists ${plural(limitations.length, "limitation")}.`] : []),
  ];
}

function finish(turn: DevTurn): string {
  const { memory, state } = turn;
  const summary = stored(turn, "summary");
  const requirements = provenRequirements(turn);
  recordShortfalls(turn);
  recordOutcome(turn, requirements, summary.limitations);

  const qualifications = {
    shortfalls: shortfallsOf(turn).map(({ meaning, items }) => ({
      meaning,
      items: items.map(({ name, detail }) => codeSpan(name) + (detail ? `: ${plain(oneLine(detail, 500))}` : "")),
    })),
    caveats: otherCaveats(turn).map(plain),
    amendments: memory.amendments.map((ref) => oneLine(turn.read(ref))),
  };
  const planned = plannedFiles(turn);
  const path = sessionPath(state.id, memory.bugs > 0 ? `summary-bug-${memory.bugs}.md` : "summary.md");
  const text = turn.world.render("dev/summary", {
    ...summary,
    ...qualifications,
    qualified: Object.values(qualifications).some((list) => list.length > 0),
    problem: oneLine(scopeOf(turn).problem),
    verifier: state.verifier,
    requirements: requirements.map(({ id, text, proofs, byPerson }) => ({
      id,
      text: oneLine(text),
      proofs: proofs.map((proof) => oneLine(proof)),
      byPerson: byPerson.map((check) => oneLine(check)),
      unproven: proofs.length + byPerson.length === 0,
    })),
    runs: verifierCommands(turn).flatMap((command) => {
      const run = runIn(turn, "verified", command);
      return run ? { command, result: runLine(turn, run) } : [];
    }),
    changed: jsonAt<Verified>(turn, kept(turn, "verified")).changed.map((each) => ({
      path: codeSpan(each),
      unplanned: !planned.includes(each),
    })),
    diff: turn.pathOf(kept(turn, "diff")),
    decisions: designOf(turn).decisions,
    panels: panelRows(turn),
  });
  turn.publish(path, text, `a${state.actionCount}`);
  return path;
}
