import { isDeepStrictEqual } from "node:util";
import { mustBeUnfinished } from "../engine/lifecycle.ts";
import { reprompt } from "../engine/prompts.ts";
import { recordMode } from "../engine/record-mode.ts";
import type { Turn } from "../engine/turn.ts";
import { type ModeSource, storeCopy } from "../loader/folder.ts";
import type { LoadedMode } from "../loader/guard.ts";
import type { Action } from "../protocol/action.ts";
import { refused } from "../protocol/fault.ts";
import type { Place } from "../store/project.ts";
import { withdrawOddActions } from "./adopt.ts";
import { heldResult } from "./mode-faults.ts";
import { type Outcome, transact } from "./transact.ts";

const REASON = "the mode was replaced";

/** Replaces the session's copy of its mode. The session stays where it is, with all that it has accepted. */
export function reloadMode(place: Place, mode: LoadedMode, source: ModeSource): Promise<Outcome<void>> {
  return transact(
    place,
    (turn) => {
      const { step, graph, actions } = turn.state;
      mustBeUnfinished(turn.state);
      if (actions.some(({ state }) => state === "running"))
        throw refused(`${place.id} is at work. Pause it first: cs-scientist pause --session ${place.id}`);
      if (mode.graph.steps[step]?.kind !== graph?.steps[step]?.kind)
        throw refused(
          `${place.id} is at the ${graph?.steps[step]?.kind} step ${step}, and ${source.folder}/mode.ts no longer has ` +
            "such a step. Put it back, or start a new session.",
        );
      recordMode(turn, storeCopy(turn, source));
      turn.log("human_answer", "The user replaced the session's copy of its mode.", "reload", "user");
      if (turn.state.status === "paused") turn.emit({ type: "status_changed", status: "paused", reason: REASON });
      withdrawOddActions(turn, REASON);
      for (const action of turn.state.actions) {
        if (action.kind === "invoke_agent" && heldResult(place, action)) continue;
        if (turn.within(action.branch, () => isOutdated(turn, action)))
          turn.emit({ type: "action_withdrawn", id: action.id, reason: REASON });
        else if (action.kind === "invoke_agent") reprompt(turn, action);
      }
    },
    { mode },
  );
}

/** Whether its step now gives other options or rights, which a new prompt alone would not bring. */
function isOutdated(turn: Turn, action: Action): boolean {
  const step = turn.mode.steps[action.step];
  if (action.kind === "human_gate" && !action.interruption && step?.kind === "ask")
    return !isDeepStrictEqual(action.options, turn.value(step.options) ?? null);
  if (action.kind !== "invoke_agent" || step?.kind !== "worker") return false;
  return !isDeepStrictEqual([action.writes, action.access], [step.writes(turn), step.access(turn)]);
}
