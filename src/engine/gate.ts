import type { AgentAction, Ref } from "../protocol/action.ts";
import { slotOf } from "../protocol/action.ts";
import { type Payload, readFullEnvelope } from "../protocol/envelope.ts";
import type { FailedVersion, Review } from "../protocol/events.ts";
import type { GateStatus } from "../protocol/records.ts";
import { criteriaList, DIAGNOSIS_FIELDS, objections, readVerdict, type Verdict } from "../protocol/verdict.ts";
import { fingerprint, isSameWork } from "./fingerprint.ts";
import { setPhaseGoal } from "./goals.ts";
import { judgedFiles } from "./judged-work.ts";
import { setCaveat } from "./lifecycle.ts";
import { ABORT, type JudgeStep, judge, type Steps } from "./mode.ts";
import {
  closeObjections,
  failedBefore,
  noteUnchanged,
  objectionCriteria,
  openVersions,
  recordObjections,
  reopenObjections,
  userSpokeSince,
} from "./objections.ts";
import type { Scene, Turn } from "./turn.ts";
import { userSaid } from "./user-words.ts";

const MOST_REVISIONS = 2;
const FRESH: Review = { revisions: 0, consulted: false };

export interface Gate<Memory> {
  id: string;
  /** What is judged, in the person's words: "the plan". */
  subject?: string;
  /** Its steps leave no line of progress. */
  quiet?: boolean;
  /** Other gates whose criteria this critic answers too. */
  alsoDecides?: string[];
  /** Shares the work among several critics, all of whom must pass it. */
  branches?(scene: Scene<Memory>): string[];
  /** For a panel, the single critic's step that it stands in for. They share one count of failures and one override. */
  panelFor?: string;
  phase?: string;
  criteria(scene: Scene<Memory>): string[];
  /** The stored files that the verdict is bound to. */
  artifacts(scene: Scene<Memory>): Ref[];
  /** How the critic sees them; by default, as they are. */
  show?(scene: Scene<Memory>): string;
  /** For an artifact with secrets, since a host shows its judges' replies: their rule, and how a reply breaks it. */
  discretion?: Discretion<Memory>;
  /** The field that a consultant would need to know. */
  domain(scene: Scene<Memory>): string;
  /** Hears each verdict before it is routed. */
  heard?(turn: Turn<Memory>, verdict: Verdict, action: AgentAction): void;
  /** The step that a failure goes back to. */
  author: string;
  /** A nearer step, which takes a method failure that leaves all of `unlessUnmet` met. */
  fix?: { step: string; unlessUnmet: string[] };
  /** The step after a pass or an override. */
  onward: string;
}

export interface Discretion<Memory> {
  rule: string;
  problems(scene: Scene<Memory>, reply: string): string[];
}

export interface Consultation<Memory> {
  quiet?: boolean;
  discretion?: Discretion<Memory>;
  domain(scene: Scene<Memory>): string;
  failures(scene: Scene<Memory>): string;
  artifact(scene: Scene<Memory>): string;
  onward: string;
}

/** A gate's steps, entered at `name`: the critic, and for its failures the consultant and the person. */
export function gateSteps<Memory>(name: string, gate: Gate<Memory>): Steps<Memory> {
  const { id, phase, author, onward, subject = "the work", quiet } = gate;
  const key = gate.panelFor ?? name;
  const lastVerdict = (scene: Scene<Memory>): Verdict => combined(gateVerdicts(scene, name), Boolean(gate.panelFor));
  // What stands against the work: the last verdict, or that of the earlier version which has come back.
  const repeated = (scene: Scene<Memory>): FailedVersion[] =>
    scene.state.reviews[key]?.unchanged ? standingFailures(scene, key, gate) : [];
  const standing = (scene: Scene<Memory>): Verdict => {
    const verdicts = repeated(scene).map(({ branch, result }) => ({ ...storedVerdict(scene, result), branch }));
    return verdicts.length > 0 ? combined(verdicts, Boolean(gate.panelFor)) : lastVerdict(scene);
  };
  const criteria = (scene: Scene<Memory>): string[] => [...gate.criteria(scene), ...toClose(scene, key, gate)];
  const showFailed = (scene: Scene<Memory>): string => {
    const failed = gateVerdicts(scene, name).filter(({ verdict }) => verdict !== "PASS");
    return [...new Set(failed.map(({ branch }) => scene.within(branch, () => shown(gate, scene))))].join("\n\n");
  };
  const { branches, discretion, fix } = gate;

  return {
    [name]: judge<Memory, Verdict>({
      title: `${gate.panelFor ? "A panel of critics" : "A critic"} is reviewing ${subject}`,
      quiet,
      phase,
      role: "cs-scientist-critic",
      gate: id,
      alsoDecides: gate.alsoDecides,
      artifacts: gate.artifacts,
      skip: (turn) => routeUnchanged(turn, name, gate),
      payload: (scene) => criticPayload({ ...gate, criteria }, scene),
      read: (reply, scene) => indiscreet(discretion, scene, reply) ?? readVerdict(reply, id, criteria(scene).length),
      accept(turn, verdict, action) {
        gate.heard?.(turn, verdict, action);
        recordVerdict(turn, gate, verdict, action);
        if (verdict.verdict !== "PASS") recordObjections(turn, key, action, shown(gate, turn), verdict);
        return action.branch ? "" : routeVerdict(turn, name, gate, verdict);
      },
      fanOut: branches && {
        branches: (scene) => branchesOf(gate, scene),
        required: true,
        join: (turn) => routeVerdict(turn, name, gate, lastVerdict(turn)),
      },
      routes: {
        pass: onward,
        revise: author,
        ...(fix && { fix: fix.step }),
        consult: `${name}.consult`,
        person: `${name}.blocked`,
      },
    }),
    [`${name}.consult`]: consultStep({
      quiet,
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
        subject,
        ...standing(scene),
        unchanged: repeated(scene).length > 0,
        // The person who decides is not sent to what they must not see.
        files: discretion ? [subject] : gate.artifacts(scene).map((ref) => scene.pathOf(ref)),
      }),
      options: () => ["retry", "override", "abort", "rejudge"],
      blocked: `${id} did not pass, and a person must decide.`,
      accept(turn, choice) {
        if (choice === "override") {
          turn.emit({ type: "caveat_changed", key, text: `override: ${id}` });
          turn.emit({ type: "review_changed", step: key, review: { ...FRESH, overridden: wholePrint(gate, turn) } });
        } else if (choice === "rejudge") {
          reopenObjections(
            turn,
            key,
            standingFailures(turn, key, gate).map((version) => ({ ...version, overruled: true })),
          );
          turn.emit({ type: "review_changed", step: key, review: FRESH });
          setPhaseGoal(turn, "active");
        }
        return choice;
      },
      routes: { retry: `${name}.guidance`, override: onward, abort: ABORT, rejudge: name },
    },
    [`${name}.guidance`]: {
      kind: "ask",
      gateId: id,
      template: "engine/guidance",
      data: () => ({}),
      blocked: `${id} did not pass, and its author waits for guidance.`,
      accept(turn, guidance) {
        turn.note(`What the critic found at ${id}`, failureList(standing(turn)));
        userSaid(turn, `Guidance from the user after ${id} did not pass`, guidance);
        setPhaseGoal(turn, "active");
        return "revise";
      },
      routes: { revise: author },
    },
  };
}

export function criticPayload<Memory>(gate: Gate<Memory>, scene: Scene<Memory>): Payload {
  return {
    GATE: gate.id,
    ...(gate.discretion && { RULE: gate.discretion.rule }),
    CRITERIA: criteriaList(gate.criteria(scene)),
    ARTIFACT: `${shown(gate, scene)}\n`,
  };
}

function shown<Memory>(gate: Gate<Memory>, scene: Scene<Memory>): string {
  return (
    gate.show?.(scene) ??
    gate
      .artifacts(scene)
      .map((ref) => scene.read(ref))
      .join("\n\n")
  );
}

/** With nothing to share out a critic is still asked: no gate passes unseen. A single critic's branch is "". */
function branchesOf<Memory>({ branches }: Gate<Memory>, scene: Scene<Memory>): string[] {
  const named = branches?.(scene) ?? [""];
  return named.length > 0 ? named : ["1"];
}

function shownToEach<Memory>(gate: Gate<Memory>, scene: Scene<Memory>): string[] {
  return [...new Set(branchesOf(gate, scene).map((branch) => scene.within(branch, () => shown(gate, scene))))];
}

function wholePrint<Memory>(gate: Gate<Memory>, scene: Scene<Memory>): string {
  return fingerprint(shownToEach(gate, scene).join("\n"));
}

/** The verdicts against any part of the work as it is now. */
function standingFailures<Memory>(scene: Scene<Memory>, key: string, gate: Gate<Memory>): FailedVersion[] {
  if (!scene.state.failedVersions[key]) return [];
  return [...new Set(shownToEach(gate, scene).flatMap((text) => failedBefore(scene, key, text)))];
}

/** A seat closes its own objections. Other critics get them all, since a part may have moved to another's share. */
function toClose<Memory>(scene: Scene<Memory>, key: string, gate: Gate<Memory>): string[] {
  if (openVersions(scene, key).length === 0) return [];
  const otherSeats = gate.panelFor ? branchesOf(gate, scene).filter((seat) => seat !== scene.branch) : [];
  // A critic's criteria must not grow when another of the same round answers first.
  const { fanning, fanOuts, step } = scene.state;
  const thisRound = Object.values((fanning && fanOuts[step]?.done) || {}).map(({ path }) => path);
  const concerns = ({ branch = "", result }: FailedVersion): boolean =>
    !otherSeats.includes(branch) && !thisRound.includes(result.path);
  return objectionCriteria(scene, key, shown(gate, scene), concerns);
}

/** Has a new consultant diagnose a failure, and passes the diagnosis to the next worker. */
export function consultStep<Memory>(consultation: Consultation<Memory>): JudgeStep<Memory> {
  const { discretion, domain, failures, artifact, onward } = consultation;
  return judge<Memory, Record<string, string>>({
    title: "Asking a specialist what went wrong",
    quiet: consultation.quiet,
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
    return { ...storedVerdict(scene, reply), branch, reply };
  });
}

export function storedVerdict(scene: Scene, reply: Ref): Verdict {
  const reading = readVerdict(scene.read(reply), null, 0);
  if ("problems" in reading) throw new Error(`The accepted verdict in ${reply.path} cannot be read.`);
  return reading.value;
}

/** Each seat of a panel has a C1 of its own, so its findings are `signed` with its name. */
function combined(verdicts: (Verdict & { branch?: string })[], signed: boolean): Verdict {
  const worst = (["HUMAN_REQUIRED", "FAIL"] as const).find((word) => verdicts.some(({ verdict }) => verdict === word));
  const sign = (branch: string | undefined, text: string): string => (signed ? `${branch}: ${text}` : text);
  return {
    verdict: worst ?? "PASS",
    criteria: verdicts.flatMap(({ criteria }) => criteria),
    failures: verdicts.flatMap(({ branch, failures }) =>
      failures.map(({ kind, text }) => ({ kind, text: sign(branch, text) })),
    ),
    questions: verdicts.flatMap(({ branch, questions }) => questions.map((text) => sign(branch, text))),
  };
}

function recordVerdict<Memory>(
  turn: Turn<Memory>,
  gate: Gate<Memory>,
  { verdict }: Verdict,
  action: AgentAction,
): void {
  const artifacts = judgedFiles(action);
  for (const decided of [gate.id, ...(gate.alsoDecides ?? [])]) {
    turn.emit({ type: "gate_judged", gate: decided, verdict, action: action.id, artifacts });
  }
  turn.log("gate_return", `The critic judged ${gate.id} at ${action.id}.`, verdict, action.role);
}

function routeVerdict<Memory>(turn: Turn<Memory>, name: string, gate: Gate<Memory>, verdict: Verdict): string {
  const { id } = gate;
  const passed = verdict.verdict === "PASS";
  setStatus(turn, gate, passed ? "pass" : "fail");

  const key = gate.panelFor ?? name;
  const { revisions, consulted } = turn.state.reviews[key] ?? FRESH;
  const review = { revisions, consulted };
  const domain = verdict.failures.some(({ kind }) => kind === "domain");
  const exhausted = domain ? review.consulted : review.revisions >= MOST_REVISIONS;
  if (verdict.verdict === "FAIL" && !exhausted) {
    const spent = domain ? { consulted: true } : { revisions: review.revisions + 1 };
    turn.emit({ type: "review_changed", step: key, review: { ...review, ...spent } });
    turn.note(`What the critic found at ${id}`, failureList(verdict));
    if (domain) return "consult";
    return fixWillDo(turn, name, gate) ? "fix" : "revise";
  }

  turn.emit({ type: "review_changed", step: key, review: FRESH });
  if (passed) {
    closeObjections(turn, key);
    setCaveat(turn, key, null);
    setPhaseGoal(turn, "active");
    return "pass";
  }
  const replies = gateVerdicts(turn, name).flatMap((each) => (each.verdict === "PASS" ? [] : each.reply));
  return callPerson(turn, id, replies);
}

/** Keeps work that has failed before from a new critic. Null if the work is new. */
function routeUnchanged<Memory>(turn: Turn<Memory>, name: string, gate: Gate<Memory>): string | null {
  const key = gate.panelFor ?? name;
  const { revisions, consulted, overridden } = turn.state.reviews[key] ?? FRESH;
  if (overridden && isSameWork(overridden, wholePrint(gate, turn))) {
    setStatus(turn, gate, "fail");
    turn.log("gate_return", `The work at ${gate.id} is as the user overrode it.`, "override");
    return "pass";
  }
  const failures = standingFailures(turn, key, gate);
  if (failures.length === 0) return null;

  setStatus(turn, gate, "fail");
  reopenObjections(turn, key, failures);
  turn.log("gate_return", `This version has failed ${gate.id} before, so no critic was called.`, "unchanged");
  // An author may be right to change nothing once the user has spoken, and only the user can say so.
  const most = failures.some((version) => userSpokeSince(turn, version)) ? 1 : MOST_REVISIONS;
  if (revisions >= most) {
    turn.emit({ type: "review_changed", step: key, review: { ...FRESH, unchanged: true } });
    return callPerson(
      turn,
      gate.id,
      failures.map(({ result }) => result),
    );
  }
  turn.emit({ type: "review_changed", step: key, review: { revisions: revisions + 1, consulted, unchanged: true } });
  noteUnchanged(turn, gate.id, failures);
  return name in turn.state.fanOuts && fixWillDo(turn, name, gate) ? "fix" : "revise";
}

function setStatus<Memory>(turn: Turn<Memory>, { id, alsoDecides = [] }: Gate<Memory>, status: GateStatus): void {
  for (const gate of [id, ...alsoDecides]) turn.emit({ type: "gate_changed", gate, status });
}

function callPerson(turn: Turn, id: string, replies: Ref[]): string {
  const paths = replies.map((reply) => turn.pathOf(reply)).join(", ");
  setPhaseGoal(turn, "blocked", `${id} did not pass (${paths})`, "the gate passes");
  turn.log("goal_update", `${id} blocks the goal of ${turn.state.phase}.`, "blocked");
  return "person";
}

function fixWillDo<Memory>(turn: Turn<Memory>, name: string, { fix, criteria }: Gate<Memory>): boolean {
  if (!fix) return false;
  return gateVerdicts(turn, name).every(({ branch, criteria: answers }) => {
    const asked = turn.within(branch, () => criteria(turn));
    return answers.every(({ id, met }) => met || !fix.unlessUnmet.includes(asked[Number(id.slice(1)) - 1] ?? ""));
  });
}

function failureList(verdict: Verdict): string {
  return objections(verdict)
    .map((line) => `- ${line}\n`)
    .join("");
}
