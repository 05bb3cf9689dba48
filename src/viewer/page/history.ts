import { type Action, isAskId, type Ref } from "../../protocol/action.ts";
import type { Commit, Event, Failure } from "../../protocol/events.ts";
import type { LogEntry } from "../../protocol/records.ts";

export interface Exchange {
  kind: "handoff" | "question" | "result" | "refused" | "problems" | "answer" | "facts";
  ref: Ref;
}

/** One action, from its opening to its end. */
export interface Work {
  action: Action;
  phase: string;
  at: string;
  status: "due" | "running" | "done" | "withdrawn";
  instances: string[];
  /** The time that its ended calls took; null when none was timed. */
  milliseconds: number | null;
  runningSince: string | null;
  usd: number | null;
  failures: string[];
  exchanges: Exchange[];
}

/** One sitting of a gate: its critic, or all those that judged side by side. */
export interface Round {
  gate: string;
  verdicts: { verdict: string; action: string }[];
  /** The branches that have given no verdict, with the receipt of each that never will. */
  absent: Map<string, Failure | null>;
  /** Set once the work that it judged has been taken back. */
  withdrawn: boolean;
}

/** What the state forgets and the page shows. */
export interface History {
  work: Map<string, Work>;
  phases: string[];
  rounds: Round[];
  log: LogEntry[];
  /** The session's own last move: an ask may come long after it. */
  movedAt: string;
}

export function historyOf(commits: Commit[]): History {
  const history: History = { work: new Map(), phases: [], rounds: roundsOf(commits), log: [], movedAt: "" };
  for (const { events, at } of commits) {
    if (!events.some(isAboutAnAsk)) history.movedAt = at;
    for (const event of events) {
      if (event.type === "logged") history.log.push(event.entry);
      else if (event.type === "phase_entered") history.phases.push(event.phase);
      else if (event.type === "action_opened" || event.type === "ask_opened") {
        const action = event.type === "ask_opened" ? event.ask : event.action;
        const work = opened(action, history.phases.at(-1) ?? "", at);
        // An ask's handoff is a copy of the record, and would use up the page's room.
        if (event.type === "ask_opened") work.exchanges = [{ kind: "question", ref: event.ask.question }];
        history.work.set(action.id, work);
      } else if ("id" in event) {
        const work = history.work.get(event.id);
        if (work) advance(work, event, at);
      }
    }
  }
  return history;
}

function isAboutAnAsk(event: Event): boolean {
  return event.type === "ask_opened" || ("id" in event && isAskId(event.id));
}

function roundsOf(commits: Commit[]): Round[] {
  const rounds: Round[] = [];
  const branches = new Map<string, string | undefined>();
  let sitting = new Map<string, Round>();
  let absent: Round["absent"] = new Map();
  for (const event of commits.flatMap(({ events }) => events)) {
    if (event.type === "step_entered") [sitting, absent] = [new Map(), new Map()];
    else if (event.type === "fan_out_started") absent = new Map(event.branches.map((branch) => [branch, null]));
    else if (event.type === "branch_lost") absent.set(event.branch, event.receipt);
    else if (event.type === "action_opened") branches.set(event.action.id, event.action.branch);
    else if (event.type === "gate_changed" && event.status === "pending") {
      const last = rounds.findLast(({ gate }) => gate === event.gate);
      if (last) last.withdrawn = true;
    } else if (event.type === "gate_judged") {
      const { gate, verdict, action } = event;
      const round = sitting.get(gate) ?? { gate, verdicts: [], absent, withdrawn: false };
      if (!sitting.has(gate)) rounds.push(round);
      sitting.set(gate, round);
      round.verdicts.push({ verdict, action });
      absent.delete(branches.get(action) ?? "");
    }
  }
  return rounds;
}

function opened(action: Action, phase: string, at: string): Work {
  const kind = action.kind === "human_gate" ? "question" : "handoff";
  return {
    action,
    phase,
    at,
    status: "due",
    instances: [],
    milliseconds: null,
    runningSince: action.kind === "human_gate" ? at : null,
    usd: null,
    failures: [],
    exchanges: "prompt" in action ? [{ kind, ref: action.prompt }] : [],
  };
}

function advance(work: Work, event: Event, at: string): void {
  const stop = (status: Work["status"]): void => {
    // A call that is claimed in the line that brings its result was never timed.
    if (work.runningSince && work.runningSince !== at)
      work.milliseconds = (work.milliseconds ?? 0) + Date.parse(at) - Date.parse(work.runningSince);
    work.runningSince = null;
    work.status = status;
  };
  switch (event.type) {
    case "action_claimed":
    case "ask_claimed":
    case "work_started":
      work.status = "running";
      work.runningSince = at;
      break;
    case "instance_assigned":
      if (!work.instances.includes(event.instance)) work.instances.push(event.instance);
      break;
    case "cost_added":
      work.usd = (work.usd ?? 0) + event.usd;
      break;
    case "action_reprompted":
      work.exchanges.push({ kind: "handoff", ref: event.prompt });
      break;
    case "action_released":
      if (event.failure) work.failures.push(event.failure);
      stop("due");
      break;
    case "result_rejected":
      if (event.result) work.exchanges.push({ kind: "refused", ref: event.result });
      work.exchanges.push({ kind: "problems", ref: event.problems });
      stop("due");
      break;
    case "action_withdrawn":
      stop("withdrawn");
      break;
    case "result_accepted":
      work.exchanges.push({ kind: "result", ref: event.result });
      stop("done");
      break;
    case "answer_accepted":
      work.exchanges.push({ kind: "answer", ref: event.answer });
      stop("done");
      break;
    case "ask_closed":
      if (event.answer) work.exchanges.push({ kind: "answer", ref: event.answer });
      stop(event.answer ? "done" : "withdrawn");
      break;
    case "facts_recorded":
      work.exchanges.push({ kind: "facts", ref: event.facts });
      stop("done");
      break;
  }
}
