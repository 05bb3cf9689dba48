// The modes of release 0.1.0, which journalled no graph. Only the steps that a reader looks up are listed.
import type { State } from "../../src/engine/state.ts";
import type { Ref } from "../../src/protocol/action.ts";
import type { Graph, GraphStep } from "../../src/protocol/graph.ts";

const CRITIC = "cs-scientist-critic";
const QUESTION: GraphStep = { kind: "ask", takesQuestions: true, next: {} };
const APPROVAL: GraphStep = { kind: "ask", approves: true, next: {} };

function judge(...gates: string[]): GraphStep {
  return { kind: "gate", role: CRITIC, gates, next: {} };
}

function evaluator(gate: string): GraphStep {
  return { kind: "evaluator", role: "learning-evaluator", gates: [gate], next: {} };
}

function graph(own: Pick<Graph, "name" | "start" | "phases" | "steps"> & Partial<Graph>): Graph {
  const words = { description: "", asks: "", aliases: [], triggers: [], goodNews: [], menu: null, inbox: null };
  return {
    ...words,
    takesSources: false,
    hidesWork: false,
    opensViewer: false,
    reopens: false,
    release: "0.1.0",
    ...own,
  };
}

const GRAPHS: Graph[] = [
  graph({
    name: "learn",
    inbox: "input/questions",
    opensViewer: true,
    start: "plan",
    phases: ["PLANNING", "BUILD", "EVALUATE", "DOCUMENT"],
    steps: {
      contract: judge("GATE_1_LEARN"),
      "task01.evaluate": evaluator("task01"),
      "task02.evaluate": evaluator("task02"),
      "task03.evaluate": evaluator("task03"),
    },
  }),
  graph({
    name: "dev",
    reopens: true,
    start: "begin",
    phases: ["SCOPE", "DESIGN", "PLAN", "IMPLEMENT", "VERIFY", "ITERATE", "DOCUMENT"],
    steps: {
      "scope.review": judge("GATE_1_DEV"),
      "design.review": judge("GATE_2_DEV"),
      "design.panel": judge("GATE_2_DEV"),
      "design.shadow": judge("GATE_2_DEV_SHADOW"),
      "plan.review": judge("CRITIQUE_LIBRE"),
      "plan.panel": judge("CRITIQUE_LIBRE"),
      "plan.shadow": judge("CRITIQUE_LIBRE_SHADOW"),
      "brief.review": judge("GATE_1_DEV", "GATE_2_DEV"),
      confirm: APPROVAL,
      "amend.review": { ...judge("CRITIQUE_LIBRE"), kind: "critic" },
      review: judge("CRITIQUE_LIBRE"),
    },
  }),
  graph({
    name: "research",
    takesSources: true,
    start: "scope",
    phases: "SCOPE DECOMPOSE RETRIEVE TRIANGULATE PROPOSE EXPERIMENT ANALYZE SYNTHESIZE CRITIQUE DOCUMENT".split(" "),
    steps: {
      "scope.review": judge("GATE_1"),
      "triangulate.review": judge("GATE_2"),
      "propose.review": judge("GATE_3"),
      "experiment.confirm": APPROVAL,
      critique: judge("CRITIQUE_LIBRE"),
    },
  }),
  graph({
    name: "teach",
    takesSources: true,
    hidesWork: true,
    goodNews: ["mastered"],
    start: "sources",
    phases: ["INTAKE", "MAP", "SCAFFOLD", "EXPLAIN", "VERIFY", "ITERATE", "DOCUMENT"],
    steps: {
      "intake.review": judge("GATE_1_TEACH"),
      "scaffold.review": judge("GATE_2_TEACH"),
      "verify.review": judge("GATE_3_TEACH"),
      "transfer.review": judge("GATE_3_TEACH"),
      unit: QUESTION,
      "unit.more": QUESTION,
      closing: QUESTION,
      "closing.more": QUESTION,
    },
  }),
];

const RENAMED_KEYS: Record<string, string> = {
  "dev plea": "amendmentReason",
  "research harvest": "retrieved",
  "research errand": "searchFor",
};

/** A session's graph until its journal records one. */
export function releasedGraph(mode: string): Graph | null {
  return GRAPHS.find(({ name }) => name === mode) ?? null;
}

/** Today's name for a key of a mode's state. */
export function currentKey({ graph, mode }: State, key: string): string {
  return (graph?.release && RENAMED_KEYS[`${mode} ${key}`]) || key;
}

/** For each critic's step, the keys of the state whose files it was asked about. */
const JUDGED_KEYS: [RegExp, ...string[]][] = [
  [/^scope\./, "scope"],
  [/^design\./, "design"],
  [/^(?:plan|brief)\./, "planText"],
  [/^review$/, "diff"],
  [/^triangulate\./, "findings"],
  [/^propose\./, "proposal"],
  [/^critique$/, "synthesis", "findings"],
  [/^intake\./, "plan"],
  [/^scaffold\./, "units"],
  [/^(?:verify|transfer)\./, "draft"],
];

/** For each of learn's judges, the accepted files of the pack. */
const JUDGED_FILES: Record<string, string[]> = {
  contract: ["learning-contract"],
  "task01.evaluate": ["question-brief", "domain-map"],
  "task02.evaluate": ["learning-path", "exercises", "checkpoints"],
  "task03.evaluate": ["application-plan", "transfer-plan"],
};

/** What a judge was asked about, by the state in which its action was opened. The action did not say. */
export function judgedAtRelease({ graph, memory, results, artifacts }: State, step: string): Ref[] {
  if (!graph?.release) return [];
  if (step === "amend.review") return [results.amend ?? []].flat();
  const [, ...keys] = JUDGED_KEYS.find(([pattern]) => pattern.test(step)) ?? [];
  const folder = `output/${memory.name}/${step === "contract" ? "_agent" : "deliverables"}`;
  return [
    ...keys.flatMap((key) => (memory[key] as Ref | null) ?? []),
    ...(JUDGED_FILES[step] ?? []).flatMap((name) => artifacts[`${folder}/${name}.md`]?.copy ?? []),
  ];
}
