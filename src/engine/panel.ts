import { slotOf } from "../protocol/action.ts";
import type { Failure } from "../protocol/events.ts";
import { readVerdict, type Verdict } from "../protocol/verdict.ts";
import { criticPayload, type Gate, gateSteps, storedVerdict } from "./gate.ts";
import { judgedFiles } from "./judged-work.ts";
import { setCaveat } from "./lifecycle.ts";
import { judge, type Steps } from "./mode.ts";
import type { Scene, Turn } from "./turn.ts";

/** Each seat's criteria. */
type Seats = Record<string, string[]>;

export type SeatOutcome = { seat: string } & ({ verdict: Verdict; reply: string } | { receipt: Failure });

export const SHADOW = "_SHADOW";

/** A gate's steps with a critic for each seat, entered at `name`, in place of the single critic at `single`. */
export function panelSteps<Memory>(name: string, single: string, gate: Gate<Memory>, seats: Seats): Steps<Memory> {
  return gateSteps(name, { ...seated(gate, seats), panelFor: single });
}

/**
 * The same panel, deciding nothing. Its verdicts are recorded under a gate name of their own, so that none can be
 * taken for the real gate's.
 */
export function shadowSteps<Memory>(name: string, gate: Gate<Memory>): Steps<Memory> {
  return {
    [name]: judge<Memory, Verdict>({
      title: `A panel of critics is giving a second opinion on ${gate.subject ?? "the work"}`,
      phase: gate.phase,
      role: "cs-scientist-critic",
      artifacts: gate.artifacts,
      payload: (scene) => criticPayload(gate, scene),
      read: (reply, scene) => readVerdict(reply, gate.id, gate.criteria(scene).length),
      accept(turn, { verdict }, action) {
        const { id, role } = action;
        const artifacts = judgedFiles(action);
        turn.emit({ type: "gate_judged", gate: gate.id + SHADOW, verdict, action: id, artifacts });
        turn.log("gate_return", `The ${turn.branch} seat judged ${gate.id} in shadow at ${id}.`, verdict, role);
        return "";
      },
      fanOut: {
        branches: (scene) => gate.branches?.(scene) ?? ["1"],
        join(turn) {
          recordDissent(turn, name, gate);
          return "recorded";
        },
      },
      routes: { recorded: gate.onward },
    }),
  };
}

export function isShadow(gate: string): boolean {
  return gate.endsWith(SHADOW);
}

/** How each seat of a step's latest panel ended, if it has. */
export function seatOutcomes(scene: Scene, name: string): SeatOutcome[] {
  const { branches = [], done = {}, lost = {} } = scene.state.fanOuts[name] ?? {};
  return branches.flatMap((seat): SeatOutcome[] => {
    const [reply, receipt] = [done[seat], lost[seat]];
    if (reply) return [{ seat, verdict: storedVerdict(scene, reply), reply: scene.pathOf(reply) }];
    return receipt ? [{ seat, receipt }] : [];
  });
}

/** Takes a shadow panel's dissent and receipts out of the outcome, once what it judged has been replaced. */
export function forgetShadow(turn: Turn, name: string, gate: string): void {
  const seats = turn.state.fanOuts[name]?.branches;
  if (!seats) return;
  turn.emit({ type: "gate_changed", gate: gate + SHADOW, status: "pending" });
  for (const key of [name, ...seats.map((branch) => `lost ${slotOf({ step: name, branch })}`)]) {
    setCaveat(turn, key, null);
  }
}

export function seated<Memory>(gate: Gate<Memory>, seats: Seats): Gate<Memory> {
  return { ...gate, branches: () => Object.keys(seats), criteria: ({ branch }) => seats[branch] ?? [] };
}

function recordDissent<Memory>(
  turn: Turn<Memory>,
  name: string,
  { id: gate, subject = "the work" }: Gate<Memory>,
): void {
  const against = seatOutcomes(turn, name).flatMap((each) =>
    "verdict" in each && each.verdict.verdict !== "PASS" ? each : [],
  );
  if (against.length === 0) return;
  const seats = against.map(({ seat }) => seat).join(", ");
  turn.emit({ type: "caveat_changed", key: name, text: `shadow panel dissents at ${gate}: ${seats}` });
  for (const { seat, reply } of against) {
    turn.announce(`The ${seat} critic would not pass ${subject}. It only advises, so the work goes on. Read ${reply}`);
  }
}
