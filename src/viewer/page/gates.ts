import { splitPrompt } from "../../engine/prompts.ts";
import type { State } from "../../engine/state.ts";
import type { Action } from "../../protocol/action.ts";
import { isShadow } from "../../protocol/records.ts";
import { readVerdict } from "../../protocol/verdict.ts";
import type { History, Round, Work } from "./history.ts";
import type { Show } from "./stored.ts";

const MOST_ATTEMPTS = 12;

export function gateRows(state: State, history: History, show: Show, withheld: boolean): object[] {
  // A gate with no slot in the state, such as the free critique, stands as its latest round does.
  const byCritic = (action: Action | undefined): boolean =>
    action?.kind === "invoke_agent" && action.role === "cs-scientist-critic";
  const unslotted = history.rounds
    .filter(
      ({ gate, verdicts }) =>
        !(gate in state.gates) && verdicts.some(({ action }) => byCritic(history.work.get(action)?.action)),
    )
    .map((round) => [round.gate, standing(round)]);
  return Object.entries({ ...state.gates, ...Object.fromEntries(unslotted) }).map(([gate, status]) => {
    const rounds = history.rounds.filter((round) => round.gate === gate);
    const earlier = Math.max(0, rounds.length - MOST_ATTEMPTS);
    const attempts = rounds.slice(earlier).map(({ verdicts, absent }, at) => ({
      verdicts: verdicts.map(({ verdict, action }) => {
        const work = history.work.get(action);
        return {
          id: `gate-${gate}-${action}`,
          number: earlier + at + 1,
          action,
          branch: work?.action.branch ?? null,
          instance: work?.instances.at(-1) ?? null,
          verdict: verdict.toLowerCase().replace("_", " "),
          tone: verdict === "PASS" ? "pass" : "fail",
          ...(work && findings(work, show, withheld)),
        };
      }),
      lost: [...absent].flatMap(([branch, receipt]) => (receipt ? { number: earlier + at + 1, branch, receipt } : [])),
    }));
    return { gate, status, shadow: isShadow(gate), earlier, attempts };
  });
}

function standing({ verdicts, absent, withdrawn }: Round): string {
  if (withdrawn) return "pending";
  if (verdicts.some(({ verdict }) => verdict !== "PASS")) return "fail";
  if (absent.size === 0) return "pass";
  return [...absent.values()].includes(null) ? "pending" : "incomplete";
}

function findings(work: Work, show: Show, withheld: boolean): object {
  const [handoff, reply] = ["handoff", "result"].map((kind) => {
    const exchange = work.exchanges.findLast((each) => each.kind === kind);
    return exchange && show(exchange.ref);
  });
  if (!reply?.text) return { problem: reply?.problem };
  const reading = readVerdict(reply.text, null, 0);
  if ("problems" in reading) return { problem: `${reply.path} cannot be read as a verdict.` };
  const task = splitPrompt(handoff?.text ?? "").handoff;
  // The criteria come before the artifact, so the first line with an id is the criterion's own.
  const wording = (id: string): string => new RegExp(`^ *- ${id}: (.*)$`, "m").exec(task)?.[1] ?? "";
  const { criteria, failures, questions } = reading.value;
  return {
    problem: handoff?.problem,
    criteria: criteria.map(({ id, met, reason }) => ({ id, met, text: wording(id), reason: withheld ? "" : reason })),
    remarks: withheld ? [] : [...failures.map(({ text }) => text), ...questions],
  };
}
