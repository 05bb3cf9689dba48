import type { Audited, Findings } from "../../engine/audit.ts";
import type { AgentAction, Ref } from "../../protocol/action.ts";
import type { Event } from "../../protocol/events.ts";
import { isToolless } from "../../protocol/roles.ts";
import { readVerdict } from "../../protocol/verdict.ts";
import { keyOf, refsIn } from "./files.ts";

export type Judged = Extract<Event, { type: "gate_judged" }>;

/** What the journal has said so far. */
interface Past {
  actions: Map<string, Pick<AgentAction, "role" | "branch" | "instance"> & { result?: Ref }>;
  /** Every role that each instance has had. */
  roles: Map<string, Set<string>>;
  named: Set<string>;
  /** The project file that each accepted copy is of. */
  originals: Map<string, string>;
  /** Each gate's verdicts since it last changed, by branch. */
  standing: Map<string, Map<string, string>>;
  branches: string[];
}

/** Each pass has its verdict, from an instance that wrote nothing, on the artifact as it was accepted. */
export function checkGates(session: Audited, findings: Findings): void {
  const past: Past = {
    actions: new Map(),
    roles: new Map(),
    named: new Set(),
    originals: new Map(),
    standing: new Map(),
    branches: [],
  };
  const latest = new Map<string, Judged>();
  const isAdmitted = (gate: string): boolean =>
    Object.values(session.scene.state.caveats).some((text) => text.endsWith(`: ${gate}`));
  const unnamed = new Set<string>();
  for (const event of session.commits.flatMap(({ events }) => events)) {
    if (event.type === "gate_judged") latest.set(event.gate, event);
    // A version that had failed before can come back with no new verdict, and the outcome then admits it.
    if (event.type === "gate_changed" && event.status === "fail" && isAdmitted(event.gate)) latest.delete(event.gate);
    if (event.type === "gate_judged" && event.verdict === "PASS") {
      findings.checked("gates", ...passProblems(session, past, event));
      if (!past.actions.get(event.action)?.instance) unnamed.add(`${event.gate} (${event.action})`);
    }
    if (event.type === "gate_changed" && event.status === "pass" && !isEarned(past, event.gate))
      findings.checked("gates", `${event.gate} is marked as passed without a PASS from each of its critics.`);
    takeIn(past, event);
  }

  if (unnamed.size > 0)
    findings.note("unproven", `No instance is named, so the author may have judged: ${[...unnamed].join(", ")}.`);
  const { status, artifacts } = session.scene.state;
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

function passProblems({ scene }: Audited, past: Past, { gate, action: id, artifacts }: Judged): string[] {
  const action = past.actions.get(id);
  if (!action?.result) return [`${gate} passed at ${id}, which has no accepted verdict.`];
  const problems: string[] = [];
  // A judge with tools gives scores, which its mode's audit reads.
  if (isToolless(action.role)) {
    const reading = readVerdict(scene.read(action.result), null, 0);
    if ("problems" in reading || reading.value.verdict !== "PASS")
      problems.push(`${gate} is recorded as PASS, and ${action.result.path} does not say so.`);
  } else if (action.role !== "learning-evaluator" || !/^task0[123]$/.test(gate)) {
    problems.push(`${gate} passed at ${id} on the word of ${action.role}, which is not its judge.`);
  }
  const other = [...(past.roles.get(action.instance ?? "") ?? [])].find((role) => role !== action.role);
  if (other) problems.push(`${gate} was judged at ${id} by ${action.instance}, which also worked as ${other}.`);
  if (artifacts.length === 0) problems.push(`${gate} passed at ${id} on no artifact.`);
  for (const ref of artifacts) {
    if (!past.named.has(keyOf(ref))) problems.push(`${gate} passed at ${id} on ${ref.path}, which was never accepted.`);
  }
  return problems;
}

function isEarned({ standing, branches }: Past, gate: string): boolean {
  const verdicts = standing.get(gate);
  const needed = verdicts?.has("") || branches.length === 0 ? [""] : branches;
  return needed.every((branch) => verdicts?.get(branch) === "PASS");
}

function takeIn(past: Past, event: Event): void {
  const action = "id" in event ? past.actions.get(event.id) : undefined;
  if (event.type !== "gate_judged") for (const ref of refsIn(event)) past.named.add(keyOf(ref));
  switch (event.type) {
    case "action_opened":
      if (event.action.kind === "invoke_agent") past.actions.set(event.action.id, { ...event.action });
      break;
    case "instance_assigned":
      if (!action) break;
      action.instance = event.instance;
      past.roles.set(event.instance, (past.roles.get(event.instance) ?? new Set<string>()).add(action.role));
      break;
    case "action_released":
    case "result_rejected":
      if (action) action.instance = null;
      break;
    case "result_accepted":
      if (action) action.result = event.result;
      break;
    case "artifact_accepted":
      past.originals.set(keyOf(event.artifact.copy), event.artifact.path);
      break;
    case "fan_out_started":
      past.branches = event.branches;
      past.standing.clear();
      break;
    case "gate_judged": {
      const verdicts = past.standing.get(event.gate) ?? new Map<string, string>();
      past.standing.set(event.gate, verdicts.set(past.actions.get(event.action)?.branch ?? "", event.verdict));
      break;
    }
    case "gate_changed":
      past.standing.delete(event.gate);
      break;
  }
}
