import type { AgentAction, Ref } from "../protocol/action.ts";
import { slotOf } from "../protocol/action.ts";
import { readFullEnvelope } from "../protocol/envelope.ts";
import type { Review } from "../protocol/events.ts";
import { DIAGNOSIS_FIELDS, readVerdict, type Verdict } from "../protocol/verdict.ts";
import { setPhaseGoal } from "./goals.ts";
import { ABORT, type JudgeStep, judge, type Steps } from "./mode.ts";
import type { Scene, Turn } from "./turn.ts";

const MOST_REVISIONS = 2;
const FRESH: Review = { revisions: 0, consulted: false };

export interface Gate<Memory> {
  id: string;
  /** Other gates whose criteria this critic answers too. */
  alsoDecides?: string[];
  /** Shares the work among several critics, all of whom must pass it. */
  branches?(scene: Scene<Memory>): string[];
  phase: string;
  criteria(scene: Scene<Memory>): string[];
  /** The stored files that the verdict is bound to. */
  artifacts(scene: Scene<Memory>): Ref[];
  /** How the critic sees them; by default, as they are. */
  show?(scene: Scene<Memory>): string;
  /** For an artifact with secrets, since a host shows its judges' replies: their rule, and how a reply breaks it. */
  discretion?: Discretion<Memory>;
  /** The field that a consultant would need to know. */
  domain(scene: Scene<Memory>): string;
  /** The step that a failure goes back to. */
  author: string;
  /** The step after a pass or an override. */
  onward: string;
}

export interface Discretion<Memory> {
  rule: string;
  problems(scene: Scene<Memory>, reply: string): string[];
}

export interface Consultation<Memory> {
  discretion?: Discretion<Memory>;
  domain(scene: Scene<Memory>): string;
  failures(scene: Scene<Memory>): string;
  artifact(scene: Scene<Memory>): string;
  onward: string;
}

/** A gate's steps, entered at `name`: the critic, and for its failures the consultant and the person. */
export function gateSteps<Memory>(name: string, gate: Gate<Memory>): Steps<Memory> {
  const { id, phase, author, onward } = gate;
  const show = (scene: Scene<Memory>): string =>
    gate.show?.(scene) ??
    gate
      .artifacts(scene)
      .map((ref) => scene.read(ref))
      .join("\n\n");
  const lastVerdict = (scene: Scene<Memory>): Verdict => combined(gateVerdicts(scene, name));
  const showFailed = (scene: Scene<Memory>): string =>
    gateVerdicts(scene, name)
      .filter(({ verdict }) => verdict !== "PASS")
      .map(({ branch }) => scene.within(branch, () => show(scene)))
      .join("\n\n");
  const { branches, discretion } = gate;

  return {
    [name]: judge<Memory, Verdict>({
      phase,
      role: "cs-scientist-critic",
      gate: id,
      alsoDecides: gate.alsoDecides,
      payload: (scene) => ({
        GATE: id,
        ...(discretion && { RULE: discretion.rule }),
        CRITERIA: gate
          .criteria(scene)
          .map((criterion, at) => `- C${at + 1}: ${criterion}\n`)
          .join(""),
        ARTIFACT: `${show(scene)}\n`,
      }),
      read: (reply, scene) =>
        indiscreet(discretion, scene, reply) ?? readVerdict(reply, id, gate.criteria(scene).length),
      accept(turn, verdict, action) {
        recordVerdict(turn, gate, verdict, action);
        return action.branch ? "" : routeVerdict(turn, name, gate, verdict);
      },
      fanOut: branches && {
        // With nothing to share out a critic is still asked: no gate passes unseen.
        branches: (scene) => (branches(scene).length > 0 ? branches(scene) : ["1"]),
        required: true,
        join: (turn) => routeVerdict(turn, name, gate, lastVerdict(turn)),
      },
      routes: { pass: onward, revise: author, consult: `${name}.consult`, person: `${name}.blocked` },
    }),
    [`${name}.consult`]: consultStep({
      discretion,
      domain: gate.domain,
      failures: (scene) => failureList(lastVerdict(scene)),
      artifact: showFailed,
      onward: author,
    }),
    [`${name}.blocked`]: {
      kind: "ask",
      gateId: id,
      template: "engine/gate-blocked",
      data: (scene) => ({
        gate: id,
        ...lastVerdict(scene),
        files: gate.artifacts(scene).map((ref) => scene.pathOf(ref)),
      }),
      options: ["retry", "override", "abort"],
      blocked: `${id} did not pass, and a person must decide.`,
      accept(turn, choice) {
        if (choice === "override") turn.emit({ type: "caveat_changed", key: name, text: `override: ${id}` });
        return choice;
      },
      routes: { retry: `${name}.guidance`, override: onward, abort: ABORT },
    },
    [`${name}.guidance`]: {
      kind: "ask",
      gateId: id,
      template: "engine/guidance",
      data: () => ({}),
      blocked: `${id} did not pass, and its author waits for guidance.`,
      accept(turn, guidance) {
        turn.note(`What the critic found at ${id}`, failureList(lastVerdict(turn)));
        turn.note("Guidance from the user", guidance);
        setPhaseGoal(turn, "active");
        return "revise";
      },
      routes: { revise: author },
    },
  };
}

/** Has a new consultant diagnose a failure, and passes the diagnosis to the next worker. */
export function consultStep<Memory>(consultation: Consultation<Memory>): JudgeStep<Memory> {
  const { discretion, domain, failures, artifact, onward } = consultation;
  return judge<Memory, Record<string, string>>({
    role: "cs-scientist-consultant",
    payload: (scene) => ({
      DOMAIN: domain(scene),
      ...(discretion && { RULE: discretion.rule }),
      GATE_DIAGNOSIS: failures(scene),
      FAILED_ARTIFACT: `${artifact(scene)}\n`,
    }),
    read: (reply, scene) => indiscreet(discretion, scene, reply) ?? readFullEnvelope(reply, DIAGNOSIS_FIELDS),
    accept(turn, diagnosis) {
      turn.note("A consultant's diagnosis", DIAGNOSIS_FIELDS.map((key) => `${key}: ${diagnosis[key]}`).join("\n\n"));
      return "done";
    },
    routes: { done: onward },
  });
}

function indiscreet<Memory>(
  discretion: Discretion<Memory> | undefined,
  scene: Scene<Memory>,
  reply: string,
): { problems: string[] } | null {
  const problems = discretion?.problems(scene, reply) ?? [];
  return problems.length > 0 ? { problems } : null;
}

/** The latest verdicts at a gate: one, or one for each branch. */
export function gateVerdicts(scene: Scene, name: string): (Verdict & { branch?: string; reply: Ref })[] {
  return (scene.state.fanOuts[name]?.branches ?? [undefined]).map((branch) => {
    const reply = scene.result(slotOf({ step: name, branch }));
    const reading = readVerdict(scene.read(reply), null, 0);
    if ("problems" in reading) throw new Error(`The accepted verdict of ${name} cannot be read.`);
    return { ...reading.value, branch, reply };
  });
}

function combined(verdicts: Verdict[]): Verdict {
  const worst = (["HUMAN_REQUIRED", "FAIL"] as const).find((word) => verdicts.some(({ verdict }) => verdict === word));
  return {
    verdict: worst ?? "PASS",
    criteria: verdicts.flatMap(({ criteria }) => criteria),
    failures: verdicts.flatMap(({ failures }) => failures),
    questions: verdicts.flatMap(({ questions }) => questions),
  };
}

function recordVerdict<Memory>(
  turn: Turn<Memory>,
  gate: Gate<Memory>,
  { verdict }: Verdict,
  action: AgentAction,
): void {
  const artifacts = gate.artifacts(turn);
  for (const decided of [gate.id, ...(gate.alsoDecides ?? [])]) {
    turn.emit({ type: "gate_judged", gate: decided, verdict, action: action.id, artifacts });
  }
  turn.log("gate_return", `The critic judged ${gate.id} at ${action.id}.`, verdict, action.role);
}

function routeVerdict<Memory>(turn: Turn<Memory>, name: string, gate: Gate<Memory>, verdict: Verdict): string {
  const { id } = gate;
  const passed = verdict.verdict === "PASS";
  for (const decided of [id, ...(gate.alsoDecides ?? [])]) {
    turn.emit({ type: "gate_changed", gate: decided, status: passed ? "pass" : "fail" });
  }

  const review = turn.state.reviews[name] ?? FRESH;
  const domain = verdict.failures.some(({ kind }) => kind === "domain");
  const exhausted = domain ? review.consulted : review.revisions >= MOST_REVISIONS;
  if (verdict.verdict === "FAIL" && !exhausted) {
    const spent = domain ? { consulted: true } : { revisions: review.revisions + 1 };
    turn.emit({ type: "review_changed", step: name, review: { ...review, ...spent } });
    turn.note(`What the critic found at ${id}`, failureList(verdict));
    return domain ? "consult" : "revise";
  }

  turn.emit({ type: "review_changed", step: name, review: FRESH });
  if (passed) {
    if (name in turn.state.caveats) turn.emit({ type: "caveat_changed", key: name, text: null });
    setPhaseGoal(turn, "active");
    return "pass";
  }
  const replies = gateVerdicts(turn, name).flatMap((each) => (each.verdict === "PASS" ? [] : turn.pathOf(each.reply)));
  setPhaseGoal(turn, "blocked", `${id} did not pass (${replies.join(", ")})`, "the gate passes");
  turn.log("goal_update", `${id} blocks the goal of ${turn.state.phase}.`, "blocked");
  return "person";
}

function failureList({ failures, questions }: Verdict): string {
  return [...failures.map(({ text }) => text), ...questions].map((line) => `- ${line}\n`).join("");
}
