import { type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { type Exercise, exerciseProblems, mostInTier3, taughtConcepts } from "./course/index.ts";
import { conceptsShown, FOCUS_BYTES, pagesShown, queryFor, studentShown, taughtShown } from "./documents.ts";
import { APPLIES, exerciseGate, metBefore, TESTS, TRANSFERS } from "./exercise-gate.ts";
import { courseOf, keepJson, type Memory, practiceOf, ROLE, type TeachScene } from "./memory.ts";
import { talkShown } from "./reply.ts";
import { Examined } from "./results.ts";
import { shownKeyProblems } from "./shown-keys.ts";

export const verifySteps: Steps<Memory> = {
  verify: worker<Memory, Examined>({
    title: "Preparing your exercises",
    phase: "VERIFY",
    role: ROLE,
    template: "teach/verify",
    data: (scene) => ({
      count: isQuick(scene) ? "3" : "3 or 4",
      most: mostInTier3(courseOf(scene)),
      toTest: taughtConcepts(courseOf(scene))
        .map(({ id }) => id)
        .join(", "),
      student: studentShown(scene),
      concepts: conceptsShown(scene),
      taught: taughtShown(scene),
      talk: talkShown(scene),
      answered: metBefore(scene),
      skipped: scene.memory.skippedUnits.map((index) => index + 1).join(", "),
      pages: pagesShown(scene, queryFor(scene), FOCUS_BYTES),
    }),
    result: Examined,
    check: (scene, result) => [
      ...exerciseProblems(numbered(result), courseOf(scene)),
      ...reused(scene, numbered(result)),
    ],
    accept(turn, result) {
      keepJson(turn, "draft", numbered(result));
      return "written";
    },
    routes: { written: "verify.review" },
  }),
  ...exerciseGate("verify", "VERIFY", [APPLIES, TRANSFERS, TESTS]),
};

/** Recall may be asked for again. A Tier 3 scenario is new only once, and only while its key is secret. */
export function reused(scene: TeachScene, exercises: Exercise[]): string[] {
  const { retired = [] } = practiceOf(scene);
  return [
    ...exercises
      .filter(({ tier, prompt }) => tier === 3 && retired.includes(prompt))
      .map(({ id }) => `The student has met ${id} before. Set a new scenario.`),
    ...shownKeyProblems(scene, exercises),
  ];
}

function numbered({ exercises }: Examined): Exercise[] {
  return exercises.map((exercise, at) => ({ ...exercise, id: `X${at + 1}` }));
}
