import type { Place } from "../store/project.ts";
import type { Progress } from "./headless/cycle.ts";

/** What a conversation shows of the loop's progress: one line for each step, and the runtime's notices. */
export function progressLines(_place: Place): (progress: Progress) => string[] {
  return (progress) => {
    if (progress.kind === "notice") return [progress.text];
    if (progress.kind === "started" && progress.action.kind === "invoke_agent") return [`${progress.action.step}…`];
    return progress.kind === "ended" ? progress.problems : [];
  };
}
