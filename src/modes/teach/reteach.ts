import { type Steps, type WorkerStep, worker } from "../../engine/mode.ts";
import { newExerciseProblems, showsKey, taughtConcepts } from "./course/index.ts";
import { FOCUS_BYTES, pagesShown, queryFor, studentShown, taughtShown } from "./documents.ts";
import { exerciseGate, RETESTS, TESTS, TRANSFERS } from "./exercise-gate.ts";
import type { SetExercise } from "./lesson/index.ts";
import { courseOf, keepJson, type Memory, practiceOf, ROLE, type TeachScene } from "./memory.ts";
import { missed, unanswered } from "./practice.ts";
import { Retaught } from "./results.ts";
import { reused } from "./verify.ts";

export const reteachSteps: Steps<Memory> = {
  reteach: reteachStep("reteach.review"),
  ...exerciseGate("reteach", "ITERATE", [RETESTS]),
  // Mastery rests on Tier 3, so a new exercise there is judged as the first ones were.
  transfer: reteachStep("transfer.review"),
  ...exerciseGate("transfer", "ITERATE", [TRANSFERS, TESTS]),
};

function reteachStep(onward: string): WorkerStep<Memory> {
  return worker<Memory, Retaught>({
    title: "Preparing another exercise",
    quiet: true,
    phase: "ITERATE",
    role: ROLE,
    template: "teach/reteach",
    thread: (scene) => `reteach/${practiceOf(scene).attempts.length}`,
    data(scene) {
      const gaps = missed(scene);
      const ids = gaps.flatMap(({ concepts }) => concepts);
      return {
        tier: scene.memory.tier,
        transfer: scene.memory.tier === 3,
        student: studentShown(scene),
        gaps: gaps.map((gap) => ({
          ...gap,
          answer: JSON.stringify(gap.answer),
          tests: taughtConcepts(courseOf(scene), gap.concepts)
            .map(({ name }) => name)
            .join("; "),
        })),
        coming: unanswered(scene).map(({ prompt }) => JSON.stringify(prompt)),
        taught: taughtShown(scene),
        pages: pagesShown(scene, queryFor(scene, ids), FOCUS_BYTES),
      };
    },
    result: Retaught,
    check(scene, result) {
      const wanted = missed(scene).map(({ id }) => id);
      const fresh = retries(scene, result);
      if (fresh.length !== wanted.length || result.gaps.length !== wanted.length)
        return [`Give one gap for each of ${wanted.join(", ")}, and no other.`];
      const secret = [...fresh, ...unanswered(scene)];
      const leaks = fresh.flatMap(({ id, reteaching, prompt }) =>
        secret
          .filter((other) => showsKey(`${reteaching}\n${prompt}`, other))
          .map((other) => `The reteaching or prompt of ${id} gives away the key of ${other.id}. Word it otherwise.`),
      );
      return [
        ...newExerciseProblems(fresh, practiceOf(scene).exercises, courseOf(scene)),
        ...reused(scene, fresh),
        ...leaks,
      ];
    },
    accept(turn, result) {
      keepJson(turn, "draft", retries(turn, result));
      return "written";
    },
    routes: { written: onward },
  });
}

/** The second try at X4 is X4.2. It keeps the tier and the concepts, so a gap cannot be swapped for an easier one. */
function retries(scene: TeachScene, { gaps }: Retaught): SetExercise[] {
  return missed(scene).flatMap(({ id, tier, concepts }) => {
    const gap = gaps.find((each) => each.missed.toUpperCase() === id);
    if (!gap) return [];
    const { reteaching, prompt, key } = gap;
    return { id: `${id.split(".")[0]}.${scene.memory.rounds + 1}`, tier, concepts, reteaching, prompt, key };
  });
}
