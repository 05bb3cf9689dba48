import type { Changes } from "cs-scientist/mode";
import { changePractice, practiceOf, type State, type TeachContext } from "./state.ts";

/** Going back always leads to new exercises, since the student has seen the old ones. */
export function redo(phase: string, ctx: TeachContext): Changes<State, "sources" | "scaffold" | "lesson" | "verify"> {
  const { exercises, attempts, skipped, retired } = practiceOf(ctx);
  const met = exercises.filter(({ id }) => skipped.includes(id) || attempts.some(({ exercise }) => exercise === id));
  const newExercises: Changes<State> = [
    { state: { tier: 1, rounds: 0, practice: null } },
    changePractice({ retired: [...retired, ...met.map(({ prompt }) => prompt)] }),
  ];
  if (["VERIFY", "ITERATE"].includes(phase)) return [newExercises, "verify"];
  return [
    newExercises,
    { state: { unit: 0, skippedUnits: [], explanations: null } },
    // The map is drawn at intake.
    phase === "EXPLAIN" ? "lesson" : phase === "SCAFFOLD" ? "scaffold" : "sources",
  ];
}
