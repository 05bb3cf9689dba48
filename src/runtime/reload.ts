import { mustBeUnfinished } from "../engine/lifecycle.ts";
import { reprompt } from "../engine/prompts.ts";
import { recordMode } from "../engine/record-mode.ts";
import { type ModeSource, storeCopy } from "../loader/folder.ts";
import type { LoadedMode } from "../loader/guard.ts";
import { refused } from "../protocol/fault.ts";
import type { Place } from "../store/project.ts";
import { withdrawOddActions } from "./adopt.ts";
import { heldResult } from "./mode-faults.ts";
import { type Outcome, transact } from "./transact.ts";

/** Replaces the session's copy of its mode. The session stays where it is, with all that it has accepted. */
export function reloadMode(place: Place, mode: LoadedMode, source: ModeSource): Promise<Outcome<void>> {
  return transact(
    place,
    (turn) => {
      const { step, graph, actions } = turn.state;
      mustBeUnfinished(turn.state);
      if (actions.some(({ state }) => state === "running"))
        throw refused(`${place.id} is at work. Pause it first: cs-scientist pause --session ${place.id}`);
      if (mode.graph?.steps[step]?.kind !== graph?.steps[step]?.kind)
        throw refused(
          `${place.id} is at the ${graph?.steps[step]?.kind} step ${step}, and ${source.folder}/mode.ts no longer has ` +
            "such a step. Put it back, or start a new session.",
        );
      recordMode(turn, mode, storeCopy(turn, source));
      turn.log("human_answer", "The user replaced the session's copy of its mode.", "reload", "user");
      withdrawOddActions(turn, mode, "the mode was replaced");
      for (const action of turn.state.actions)
        if (action.kind === "invoke_agent" && !heldResult(place, action)) reprompt(turn, mode, action);
    },
    { mode },
  );
}
