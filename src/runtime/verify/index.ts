import { basename } from "node:path";
import type { State } from "../../engine/state.ts";
import { Fault } from "../../protocol/fault.ts";
import { oneLine } from "../../protocol/text.ts";
import { listAdmissions } from "./admissions.ts";
import { checkChain } from "./chain.ts";
import { checkFiles } from "./files.ts";
import { checkGates } from "./gates.ts";
import { listInheritance } from "./inheritance.ts";
import { captureMoment } from "./moment.ts";
import { checkProofs, commandsOf, proofsOf } from "./proofs.ts";
import { recordOf } from "./record.ts";
import { type Check, emptyReport, type Findings, fail, findingsFor, type Report } from "./report.ts";
import type { Rerun } from "./rerun.ts";
import type { Subject } from "./subject.ts";
import { checkViews, listDrift } from "./views.ts";

export interface Request {
  strict?: boolean;
  run?: Rerun;
}

/** Checks a session from its files alone, and writes nothing. A stage runs only if those it rests on have held. */
export async function verify(subject: Subject, { strict = false, run }: Request = {}): Promise<Report> {
  const report = emptyReport(basename(subject.dir));
  const findings = findingsFor(report, strict);
  const holds = (check: Check): boolean => !report.problems.some((problem) => problem.check === check);
  try {
    const moment = await captureMoment(subject);
    const lines = checkChain(subject, moment.journal, report);
    if (!report.ok) return report;
    const commits = lines.map(({ commit }) => commit);
    const { state } = moment;
    Object.assign(report, { mode: state.mode, status: state.status, outcome: state.outcome, head: lines.at(-1)?.hash });

    checkFiles(subject, commits, findings);
    checkViews(moment, commits, findings);
    listAdmissions(state, commits, findings);
    listDrift(moment, findings);
    listInheritance(subject, state, findings);
    if (!subject.root) findings.note("unproven", "The project is not here, so its files were not compared.");
    if (!holds("files")) return report;

    const record = recordOf(subject, commits);
    checkGates(record, findings);
    const proofs = proofsOf(record, findings);
    await checkProofs(record, proofs, findings);
    if (run) await runAgain(subject, state, commandsOf(proofs), run, findings);
  } catch (error) {
    // One such session must not hide the others. Only a Fault is known to be the record's.
    report.checked.chain ??= 0;
    if (error instanceof Fault) fail(report, "chain", `The record cannot be read: ${error.message}`);
    else Object.assign(report, { ok: false, error: unfinished(error) });
  }
  return report;
}

async function runAgain(
  { root }: Subject,
  state: State,
  commands: string[],
  run: Rerun,
  findings: Findings,
): Promise<void> {
  if (commands.length === 0) findings.note("unproven", "The session has no verifier command to run.");
  else if (!root) findings.checked("run", "The commands need the project. Verify the session in its project.");
  else await (await import("./rerun.ts")).rerun(root, commands, state.settings.limits, run, findings);
}

function unfinished(error: unknown): string {
  return (
    `verify stopped on an error of its own, which is no finding about the session: ${oneLine(String(error), 300)}. ` +
    "Upgrade cs-scientist, and report this if it stays."
  );
}
