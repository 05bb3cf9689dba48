import { judgedAtRelease } from "../../../migrations/0.1.0/graphs.ts";
import { judgedWork } from "../../engine/judged-work.ts";
import type { AgentAction, Ref } from "../../protocol/action.ts";
import type { Event } from "../../protocol/events.ts";
import { SHADOW } from "../../protocol/records.ts";
import { readVerdict } from "../../protocol/verdict.ts";
import { keyOf, refsIn } from "./files.ts";
import type { Entry, SessionRecord } from "./record.ts";
import type { Findings } from "./report.ts";

type Judged = Extract<Event, { type: "gate_judged" }>;

interface Call extends AgentAction {
  /** The entry that opened it, and its place in the journal. */
  opened: Entry;
  position: number;
  result?: Ref & { seq: number };
  /** The gates that its result has been used for. */
  decided: Set<string>;
}

/** What the journal has said so far. */
interface Past {
  calls: Map<string, Call>;
  /** Each instance's calls. */
  worked: Map<string, Call[]>;
  /** Where each file was first named. */
  named: Map<string, number>;
  /** The project file that each accepted copy is of. */
  originals: Map<string, string>;
  /** Each gate's verdicts since it last changed, by branch. */
  standing: Map<string, Map<string, string>>;
  branches: string[];
}

/** Each pass has a verdict of its own, from a judge that did no other work, on the artifact as it was accepted. */
export function checkGates(record: SessionRecord, findings: Findings): void {
  const { status, artifacts, caveats } = record.state;
  const past: Past = {
    calls: new Map(),
    worked: new Map(),
    named: new Map(),
    originals: new Map(),
    standing: new Map(),
    branches: [],
  };
  const latest = new Map<string, Judged>();
  const isAdmitted = ({ gate, status }: { gate: string; status: string }): boolean =>
    status !== "pass" &&
    Object.values(caveats).some((text) => text.endsWith(status === "fail" ? `: ${gate}` : ` after ${gate} passed`));
  const unnamed = new Set<string>();
  for (const [position, entry] of record.entries.entries()) {
    const { event } = entry;
    if (event.type === "gate_judged") latest.set(event.gate, event);
    // A version that had failed before can come back with no new verdict, and the outcome then admits it.
    // It admits work that changed after its pass, too.
    if (event.type === "gate_changed" && isAdmitted(event)) latest.delete(event.gate);
    if (event.type === "gate_judged" && event.verdict === "PASS") {
      const problems = passProblems(record, past, event, entry);
      findings.checked("gates", ...problems.map((problem) => `${event.gate} passed at ${event.action} ${problem}.`));
      if (!past.calls.get(event.action)?.instance) unnamed.add(`${event.gate} (${event.action})`);
    }
    if (event.type === "gate_changed" && event.status === "pass" && !isEarned(past, event.gate))
      findings.checked("gates", `${event.gate} is marked as passed without a PASS from each of its critics.`);
    takeIn(past, entry, position);
  }

  if (unnamed.size > 0)
    findings.note("unproven", `No instance is named, so the author may have judged: ${[...unnamed].join(", ")}.`);
  // Until the end, a file that was written again may be on its way back to its gate.
  if (status !== "completed") return;
  for (const { gate, verdict, artifacts: judged } of latest.values()) {
    for (const ref of verdict === "PASS" ? judged : []) {
      const path = past.originals.get(keyOf(ref));
      if (path && artifacts[path]?.copy.hash !== ref.hash)
        findings.checked("gates", `${gate} passed another version of ${path} than the one accepted last.`);
    }
  }
}

function passProblems(record: SessionRecord, past: Past, judged: Judged, entry: Entry): string[] {
  const call = past.calls.get(judged.action);
  if (!call?.result) return ["with no accepted verdict"];
  const gatesAt = ({ step }: Call): string[] | undefined => entry.before.graph?.steps[step]?.gates;
  const other = past.worked.get(call.instance ?? "")?.find((each) => each.role !== call.role || !gatesAt(each));
  return [
    verdictProblem(record, call, call.result, judged, entry) ?? artifactProblem(record, past, call, judged),
    other && other !== call && `on the word of ${call.instance}, which also worked as ${other.role}`,
  ].filter((problem) => typeof problem === "string");
}

/** By the graph that the session had when the verdict came in. */
function verdictProblem(
  { read }: SessionRecord,
  call: Call,
  result: Ref & { seq: number },
  { gate }: Judged,
  { seq, before, after }: Entry,
): string | null {
  const step = before.graph?.steps[call.step];
  if (!step?.gates || step.role !== call.role) return `on the word of ${call.role}, which is not its judge`;
  if (result.seq !== seq || call.decided.has(gate)) return "on a verdict that was given earlier";
  if (!step.gates.includes(gate)) return `on a verdict of ${call.step}, which does not decide that gate`;
  const foreign = [call.prompt, result].find(
    ({ path }) => !path.startsWith(`actions/${call.id}/`) || path.includes(".."),
  );
  if (foreign) return `on ${foreign.path}, which is another action's`;
  if (step.kind === "evaluator") {
    const objected = after.failedVersions[call.step]?.some((version) => version.result.path === result.path);
    return objected ? "on an evaluation that objects" : null;
  }
  const reading = readVerdict(read(result), step.gates[0]?.replace(new RegExp(`${SHADOW}$`), "") ?? gate, 0);
  if ("problems" in reading) return `on a verdict that was not given for it (${reading.problems.join("; ")})`;
  return reading.value.verdict === "PASS" ? null : `although ${result.path} does not say so`;
}

function artifactProblem({ read }: SessionRecord, { named }: Past, call: Call, { artifacts }: Judged): string | null {
  if (artifacts.length === 0) return "on no artifact";
  const had = call.judges ? call.judges.map(({ file }) => file) : judgedAtRelease(call.opened.before, call.step);
  if (had.map(keyOf).join() !== artifacts.map(keyOf).join())
    return `for ${pathsOf(artifacts)}, and its judge had ${pathsOf(had) || "nothing"}`;
  const late = artifacts.filter((ref) => (named.get(keyOf(ref)) ?? call.position) >= call.position);
  if (late.length > 0) return `for ${pathsOf(late)}, which had not been accepted when its judge was asked`;
  const unseen = judgedWork(artifacts, call.prompt, read).flatMap(({ file, unshown }, at) =>
    unshown > (call.judges?.[at]?.unshown ?? unshown) ? file : [],
  );
  return unseen.length > 0 ? `for ${pathsOf(unseen)}, which is not what ${call.prompt.path} showed its critic` : null;
}

function pathsOf(refs: Ref[]): string {
  return refs.map(({ path }) => path).join(", ");
}

function isEarned({ standing, branches }: Past, gate: string): boolean {
  const verdicts = standing.get(gate);
  const needed = verdicts?.has("") || branches.length === 0 ? [""] : branches;
  return needed.every((branch) => verdicts?.get(branch) === "PASS");
}

function takeIn(past: Past, entry: Entry, position: number): void {
  const { event, seq } = entry;
  const call = "id" in event ? past.calls.get(event.id) : undefined;
  for (const key of event.type === "gate_judged" ? [] : refsIn(event).map(keyOf))
    if (!past.named.has(key)) past.named.set(key, position);
  switch (event.type) {
    case "action_opened": {
      const { action } = event;
      const decided = past.calls.get(action.id)?.decided ?? new Set();
      if (action.kind === "invoke_agent") past.calls.set(action.id, { ...action, opened: entry, position, decided });
      break;
    }
    case "instance_assigned":
      if (!call) break;
      call.instance = event.instance;
      past.worked.set(event.instance, [...(past.worked.get(event.instance) ?? []), call]);
      break;
    case "action_released":
    case "result_rejected":
      if (call) call.instance = null;
      break;
    case "result_accepted":
      if (call) call.result = { ...event.result, seq };
      break;
    case "artifact_accepted":
      past.originals.set(keyOf(event.artifact.copy), event.artifact.path);
      break;
    case "fan_out_started":
      past.branches = event.branches;
      past.standing.clear();
      break;
    case "gate_judged": {
      const judge = past.calls.get(event.action);
      const verdicts = past.standing.get(event.gate) ?? new Map<string, string>();
      past.standing.set(event.gate, verdicts.set(judge?.branch ?? "", event.verdict));
      judge?.decided.add(event.gate);
      break;
    }
    case "gate_changed":
      past.standing.delete(event.gate);
      break;
  }
}
