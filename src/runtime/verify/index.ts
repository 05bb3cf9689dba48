import { basename } from "node:path";
import type { Check, Findings } from "../../engine/audit.ts";
import type { State } from "../../engine/state.ts";
import { type Scene, Turn } from "../../engine/turn.ts";
import { loadMode } from "../../loader/load.ts";
import { refused } from "../../protocol/fault.ts";
import { hashOf } from "../../protocol/hash.ts";
import { readWithin } from "../read-within.ts";
import { render, rolePrompt } from "../render.ts";
import { listAdmissions } from "./admissions.ts";
import { checkChain } from "./chain.ts";
import { checkFiles } from "./files.ts";
import { checkGates } from "./gates.ts";
import { listInheritance } from "./inheritance.ts";
import { captureMoment } from "./moment.ts";
import { emptyReport, fail, findingsFor, type Report } from "./report.ts";
import type { Rerun } from "./rerun.ts";
import { projectFile, type Subject } from "./subject.ts";
import { checkVerdicts } from "./verdicts.ts";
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

    const session = { scene: sceneOf(subject, state), commits, inProject: subject.root !== null, dir: subject.dir };
    const mode = await loadMode(state.mode);
    checkGates(session, findings);
    checkVerdicts(session, mode, findings);
    const audit = await mode.audit?.();
    await audit?.check(session, findings);
    if (run) await runAgain(subject, state, audit?.commands?.(session.scene) ?? [], run, findings);
  } catch (error) {
    // Hashes that agree say nothing about the shape of what they cover. One such session must not hide the others.
    report.checked.chain ??= 0;
    fail(report, "chain", `The record cannot be read: ${(error as Error).message}`);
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

function sceneOf(subject: Subject, state: State): Scene {
  const file = (path: string): Buffer | null => projectFile(subject, state.id, path) ?? null;
  return new Turn(state, state.updatedAt, {
    render,
    rolePrompt,
    file,
    exists: (path) => file(path) !== null,
    approved: () => false,
    stored(ref) {
      const content = readWithin(subject.dir, ref.path);
      if (content && hashOf(content) === ref.hash) return content;
      throw refused(`${ref.path} is missing or has changed.`);
    },
  });
}
