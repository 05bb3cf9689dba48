import { type Gate, gateSteps } from "../../engine/gate.ts";
import type { Steps } from "../../engine/mode.ts";
import { forgetShadow, panelSteps, type SeatOutcome, seated, seatOutcomes, shadowSteps } from "../../engine/panel.ts";
import { oneLine } from "../../protocol/text.ts";
import { objections } from "../../protocol/verdict.ts";
import { FITS_THE_SCOPE, PANELS } from "./criteria.ts";
import type { DevScene, DevTurn, Memory, Subject } from "./memory.ts";

const SUBJECT_GATES: Record<Subject, string> = { design: "GATE_2_DEV", plan: "CRITIQUE_LIBRE" };

/** A missing test or a slip in a task's code is no reason to design again and seat five more critics. */
const MENDERS: Partial<Record<Subject, Gate<Memory>["fix"]>> = {
  plan: { step: "plan", unlessUnmet: [FITS_THE_SCOPE] },
};

/**
 * The review of a design or plan, entered at `SUBJECT.judges`. A shadow panel comes after the critic, so it is paid
 * for only on work that goes on.
 */
export function reviewSteps(subject: Subject, given: Omit<Gate<Memory>, "id">): Steps<Memory> {
  const gate = { ...given, id: SUBJECT_GATES[subject], subject: `the ${subject}` };
  const [critic, panel, shadow] = [`${subject}.review`, `${subject}.panel`, `${subject}.shadow`];
  return {
    [`${subject}.judges`]: {
      kind: "decide",
      decide(turn) {
        forgetPanel(turn, subject);
        return seat(turn, subject, "panel") ? "panel" : "critic";
      },
      routes: { critic, panel },
    },
    ...gateSteps(critic, { ...gate, onward: `${subject}.judged` }),
    ...panelSteps(panel, critic, { ...gate, fix: MENDERS[subject] }, PANELS[subject]),
    [`${subject}.judged`]: {
      kind: "decide",
      decide: (turn) => (seat(turn, subject, "shadow") ? "shadow" : "onward"),
      routes: { shadow, onward: gate.onward },
    },
    ...shadowSteps(shadow, seated(gate, PANELS[subject])),
  };
}

export function forgetPanel(turn: DevTurn, subject: Subject): void {
  const { [subject]: sat, ...others } = turn.memory.panels ?? {};
  if (sat) turn.remember("panels", others);
  if (sat === "shadow") forgetShadow(turn, `${subject}.shadow`, SUBJECT_GATES[subject]);
}

/** The replies that the next planner must read. A shadow panel has no say. */
export function planReviews(scene: DevScene): string[] {
  if (scene.memory.panels?.plan === "panel") {
    return seatOutcomes(scene, "plan.panel").flatMap((each) =>
      "verdict" in each && each.verdict.verdict !== "PASS" ? each.reply : [],
    );
  }
  const review = scene.state.results["plan.review"];
  return review ? [scene.pathOf(review)] : [];
}

/** For the summary: the panels that sat on the design and the plan as they were built. */
export function panelRows(scene: DevScene): object[] {
  return (["design", "plan"] as const).flatMap((subject) => {
    const sat = scene.memory.panels?.[subject];
    if (!sat) return [];
    return { subject, shadow: sat === "shadow", seats: seatOutcomes(scene, `${subject}.${sat}`).map(seatRow) };
  });
}

function seatRow(outcome: SeatOutcome): object {
  if ("receipt" in outcome) return { seat: outcome.seat, result: `lost (${outcome.receipt})`, findings: [] };
  const findings = objections(outcome.verdict).map((text) => oneLine(text));
  return { seat: outcome.seat, result: outcome.verdict.verdict, findings };
}

/** Seats a panel of this kind if the settings call for one, and says whether it did. */
function seat(turn: DevTurn, subject: Subject, kind: "panel" | "shadow"): boolean {
  const { depth, panels } = turn.state.settings;
  if (depth !== "deep" || (panels === "shadow" ? "shadow" : "panel") !== kind) return false;
  turn.remember("panels", { ...turn.memory.panels, [subject]: kind });
  return true;
}
