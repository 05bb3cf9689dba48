// A gate whose critics decide nothing. Its verdicts are recorded under a name of their own, so that none can be taken
// for the real gate's.
import type { StepOf } from "../../mode/steps.ts";
import { SHADOW } from "../../protocol/records.ts";
import type { Verdict } from "../../protocol/verdict.ts";
import { recordJudgment, verdictsAt } from "../judged-work.ts";
import { setCaveat } from "../lifecycle.ts";
import type { JudgeStep } from "../mode.ts";
import { gateIdOf } from "../names.ts";
import { asking } from "./critic.ts";
import { artifactsOf, shown } from "./work.ts";

export function advisoryStep(name: string, gate: StepOf<"gate">): JudgeStep<Verdict> {
  const id = gateIdOf(name, gate);
  const { subject = "the work" } = gate;
  return {
    ...asking({
      ...gate,
      id,
      criteria: (scene) => scene.value(gate.criteria),
      show: (scene) => `${shown(scene, gate)}\n`,
    }),
    title: `A panel of critics is giving a second opinion on ${subject}`,
    phase: gate.phase,
    artifacts: (scene) => artifactsOf(scene, gate),
    accept(turn, { verdict }, action) {
      recordJudgment(turn, id + SHADOW, verdict, action);
      turn.log("gate_return", `The ${turn.branch} seat judged ${id} in shadow at ${action.id}.`, verdict, action.role);
      return "";
    },
    each: gate.each ?? ["1"],
    join(turn) {
      const against = verdictsAt(turn, name).filter(({ verdict }) => verdict !== "PASS");
      const seats = against.map(({ branch }) => branch).join(", ");
      if (seats) setCaveat(turn, name, `shadow panel dissents at ${id}: ${seats}`);
      for (const { branch, reply } of against)
        turn.announce(
          `The ${branch} critic would not pass ${subject}. It only advises, so the work goes on. Read ${turn.pathOf(reply)}`,
        );
      return "recorded";
    },
    routes: { recorded: gate.next },
  };
}
