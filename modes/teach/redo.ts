import type { Changes } from "cs-scientist/mode";
import { met } from "./practice.ts";
import { changePractice, type State, type TeachContext } from "./state.ts";

/** Going back always leads to new exercises, since the student has seen the old ones. */
export function redo(phase: string, ctx: TeachContext): Changes<State, "sources" | "scaffold" | "lesson" | "verify"> {
  const newExercises = [
    { state: { tier: 1, rounds: 0, practice: null } },
    changePractice({ retired: met(ctx) }),
  ] as const;
  if (["VERIFY", "ITERATE"].includes(phase)) return [newExercises, "verify"];
  return [
    newExercises,
    { state: { unit: 0, skippedUnits: [], explanations: null } },
    // The map is drawn at intake.
    phase === "EXPLAIN" ? "lesson" : phase === "SCAFFOLD" ? "scaffold" : "sources",
  ];
}
