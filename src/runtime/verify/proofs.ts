// Checks the proofs that a session's mode gave. src/mode/proofs.ts says what each one claims.
import { proofsAtRelease } from "../../../migrations/0.1.0/proofs.ts";
import type { State } from "../../engine/state.ts";
import { type Grades, masteryOf, masteryText } from "../../evidence/mastery.ts";
import { Proof, type ProofOf } from "../../mode/proofs.ts";
import type { Ref } from "../../protocol/action.ts";
import { checkQuotes, checkStanding, listQuoteDrift } from "./claims.ts";
import type { Entry, SessionRecord } from "./record.ts";
import type { Findings } from "./report.ts";
import { checkFrozen, checkGreen, listTestDrift } from "./tests.ts";

export interface GivenProof {
  proof: Proof;
  /** Where it was given. */
  entry: Entry;
  /** The release that accepted this work, if its rules allowed what today's refuse. */
  allowedBy?: string;
}

export function proofsOf(record: SessionRecord, findings: Findings): GivenProof[] {
  const given = record.entries.flatMap((entry) =>
    entry.event.type === "proofs_given"
      ? record.json<unknown[]>(entry.event.proofs).map((value) => ({ proof: Proof.parse(value), entry }))
      : [],
  );
  return [...proofsAtRelease(record, findings), ...given];
}

export async function checkProofs(record: SessionRecord, given: GivenProof[], all: Findings): Promise<void> {
  const quoted = new Set<string>();
  const fromProject = new Map<string, Ref>();
  for (const { proof, entry, allowedBy } of given) {
    const findings = allowedBy ? asNotes(all, allowedBy) : all;
    if (proof.kind === "quotes" && proof.from) fromProject.set(proof.from, proof.file);
    else if (proof.kind === "quotes") checkQuotes(record, proof, quoted, findings);
    else if (proof.kind === "standing") checkStanding(record, proof, findings);
    else if (proof.kind === "reviewed") checkReviewed(record, proof, entry, findings);
    else if (proof.kind === "scores") checkScores(record, proof, findings);
    else if (proof.kind === "mastery") checkMastery(record, proof, entry.after, findings);
    else if (proof.kind === "green") checkGreen(record, proof, findings);
    else if (proof.kind === "frozen") await checkFrozen(record, proof, findings);
  }
  for (const [path, file] of fromProject) listQuoteDrift(record, file, path, all);
  const frozen = given.flatMap(({ proof }) => (proof.kind === "frozen" ? proof : [])).at(-1);
  if (frozen && record.state.status === "completed") listTestDrift(record, frozen, all);
}

/** For `verify --run`. */
export function commandsOf(given: GivenProof[]): string[] {
  const named = given.flatMap(({ proof }) =>
    proof.kind === "commands" ? [[proof.name, proof.commands] as const] : [],
  );
  return [...new Set([...new Map(named).values()].flat())];
}

function asNotes(findings: Findings, release: string): Findings {
  return {
    note: findings.note,
    checked(check, ...problems) {
      if (problems.length === 0) findings.checked(check);
      for (const text of problems) findings.note("unproven", `${text} Release ${release} allowed that.`);
    },
  };
}

function checkReviewed(
  { entries }: SessionRecord,
  { path, gate }: ProofOf<"reviewed">,
  { seq, after }: Entry,
  findings: Findings,
): void {
  const hash = after.artifacts[path]?.copy.hash;
  const last = entries
    .flatMap(({ event, seq: line }) =>
      line <= seq && event.type === "gate_judged" && event.gate === gate ? event : [],
    )
    .at(-1);
  if (last?.verdict !== "PASS" || !last.artifacts.some((ref) => ref.hash === hash))
    findings.checked("gates", `${path} is not what the critic of ${gate} passed.`);
}

function checkScores({ entries, json }: SessionRecord, { call, mark }: ProofOf<"scores">, findings: Findings): void {
  let scores: Record<string, number> = {};
  for (const { event } of entries) {
    if (event.type === "result_accepted" && event.id === call)
      ({ scores } = json<{ scores: typeof scores }>(event.result));
    if (event.type !== "gate_judged" || event.action !== call || event.verdict !== "PASS") continue;
    const low = Object.keys(scores).filter((name) => (scores[name] ?? 0) < mark);
    if (low.length > 0)
      findings.checked("gates", `${event.gate} passed at ${call} with ${low.join(", ")} under ${mark}.`);
  }
}

function checkMastery(
  { json }: SessionRecord,
  { concepts, file }: ProofOf<"mastery">,
  { caveats, outcome }: State,
  findings: Findings,
): void {
  const earned = masteryText(masteryOf(concepts, json<Grades>(file)));
  if (!Object.values(caveats).includes(earned) || !outcome?.includes(earned))
    findings.checked("gates", `The outcome is not what the grades give for each concept, which is: ${earned}.`);
}
