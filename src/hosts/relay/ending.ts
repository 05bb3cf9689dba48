import type { State } from "../../engine/state.ts";
import type { Place } from "../../store/project.ts";

/** Why a conversation no longer drives its session, for the person. */
export function ending({ id }: Place, state: State): string {
  if (state.status === "paused") return `${id} is paused: ${state.reason}. Type /cs-scientist resume to go on.`;
  if (state.status === "active") return `${id} has been taken over elsewhere. /cs-scientist resume takes it back.`;
  return [state.outcome, state.resultPath && `The result is in ${state.resultPath}`].filter(Boolean).join("\n");
}
