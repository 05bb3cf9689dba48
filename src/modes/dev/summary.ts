import { jsonAt, kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { matches } from "../../evidence/tests/judge.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { fenced, oneLine } from "../../protocol/text.ts";
import { type Green, runIn } from "./bench.ts";
import { scopeText } from "./documents.ts";
import { recordOutcome } from "./knowledge.ts";
import {
  type DevScene,
  type DevTurn,
  designOf,
  keepJson,
  type Memory,
  present,
  scopeOf,
  stored,
  tasksOf,
  verifierCommands,
} from "./memory.ts";
import { panelRows } from "./panels.ts";
import { runLine } from "./record.ts";
import { Summary } from "./results.ts";
import type { Verified } from "./verify.ts";

export const summarySteps: Steps<Memory> = {
  document: {
    kind: "decide",
    phase: "DOCUMENT",
    decide(turn) {
      if (!isQuick(turn)) return "write";
      keepJson(turn, "summary", plainSummary(turn));
      return "rendered";
    },
    routes: { write: "summary", rendered: "end" },
  },
  summary: worker<Memory, Summary>({
    phase: "DOCUMENT",
    role: "cs-scientist-dev",
    template: "dev/document",
    data: (scene) => ({
      scope: scopeText(scene),
      plan: sessionPath(scene.state.id, "plan.md"),
      diff: scene.pathOf(kept(scene, "diff")),
      proofs: proofs(scene).map((proof) => JSON.stringify(proof)),
    }),
    result: Summary,
    check: evidenceProblems,
    accept(turn, summary) {
      keepJson(turn, "summary", summary);
      return "written";
    },
    routes: { written: "end" },
  }),
  end: { kind: "end", phase: "DOCUMENT", finish, routes: {} },
};

/** The planned tests and the commands that VERIFY saw pass. */
function seenToPass(scene: DevScene): string[] {
  const run = runIn(scene, "verified", scopeOf(scene).verifier.test);
  const tests = tasksOf(scene)
    .flatMap((task) => task.tests.map(({ name }) => name))
    .filter((name) => run?.tests.some((test) => test.status === "passed" && matches(test, name)));
  return present(...tests, ...verifierCommands(scene).filter((line) => runIn(scene, "verified", line)?.exitCode === 0));
}

function proofs(scene: DevScene): string[] {
  return [...seenToPass(scene), ...scopeOf(scene).verifier.by_person];
}

function evidenceProblems(scene: DevScene, { evidence }: Summary): string[] {
  const known = proofs(scene);
  const run = runIn(scene, "verified", scopeOf(scene).verifier.test);
  const passed = (proof: string): boolean =>
    Boolean(run?.tests.some(({ status, name }) => status === "passed" && name === proof));
  return [
    ...scopeOf(scene)
      .requirements.filter(({ id }) => !evidence.some(({ requirement }) => requirement === id))
      .map(({ id }) => `Requirement ${id} has no evidence. Name a proof from the list.`),
    ...evidence
      .flatMap((item) => item.proofs)
      .filter((proof) => !known.includes(proof) && !passed(proof))
      .map((proof) => `"${oneLine(proof, 100)}" was not seen to pass. Copy a proof from the list exactly.`),
  ];
}

/** The summary that follows from the plan: a requirement's proofs are its tasks' tests, else whatever else passed. */
function plainSummary(scene: DevScene): Summary {
  const tasks = tasksOf(scene);
  const known = proofs(scene);
  const others = known.filter((proof) => !tasks.some(({ tests }) => tests.some(({ name }) => name === proof)));
  const evidence = scopeOf(scene).requirements.map(({ id }) => {
    const own = tasks
      .filter(({ requirements }) => requirements.includes(id))
      .flatMap(({ tests }) => tests.map(({ name }) => name))
      .filter((name) => known.includes(name));
    return { requirement: id, proofs: own.length > 0 ? own : others };
  });
  const commands = verifierCommands(scene);
  return {
    status: "done",
    built: tasks.map(({ title }) => `- ${oneLine(title)}`).join("\n"),
    how_to_run: commands.length > 0 ? fenced(commands.join("\n")) : "",
    limitations: [],
    evidence,
  };
}

function finish(turn: DevTurn): string {
  const { memory, state } = turn;
  const summary = stored(turn, "summary");
  const { changed, preexisting } = jsonAt<Verified>(turn, kept(turn, "verified"));
  const { problem, requirements, verifier } = scopeOf(turn);
  const cited = (id: string): string[] =>
    summary.evidence.flatMap((item) => (item.requirement === id ? item.proofs : []));
  const unproven = requirements.some(({ id }) => cited(id).length === 0);
  if (unproven || "unproven" in state.caveats) {
    turn.emit({ type: "caveat_changed", key: "unproven", text: unproven ? "a requirement has no proof" : null });
  }
  const machine = summary.evidence
    .flatMap((item) => item.proofs)
    .filter((proof) => !verifier.by_person.includes(proof));
  recordOutcome(turn, summary, machine);

  const limits = {
    limitations: summary.limitations,
    preexisting,
    flakes: present(...memory.flakes.flatMap((ref) => jsonAt<Green>(turn, ref).flakes)),
    amendments: memory.amendments.map((ref) => oneLine(turn.read(ref))),
    caveats: Object.values(turn.state.caveats),
  };
  const path = sessionPath(state.id, memory.bugs > 0 ? `summary-bug-${memory.bugs}.md` : "summary.md");
  const text = turn.world.render("dev/summary", {
    ...summary,
    problem: oneLine(problem),
    verifier: state.verifier,
    requirements: requirements.map(({ id, text }) => ({
      id,
      text: oneLine(text),
      proofs: cited(id).map((proof) => ({ text: oneLine(proof), byPerson: !machine.includes(proof) })),
    })),
    runs: verifierCommands(turn).flatMap((command) => {
      const run = runIn(turn, "verified", command);
      return run ? { command, result: runLine(turn, run) } : [];
    }),
    changed,
    diff: turn.pathOf(kept(turn, "diff")),
    decisions: designOf(turn).decisions,
    panels: panelRows(turn),
    ...limits,
    limited: Object.values(limits).some((list) => list.length > 0),
  });
  turn.publish(path, text, `a${state.actionCount}`);
  return path;
}
