// A review must not quote a key, since the student may be watching.
import type { Discretion } from "../../engine/gate.ts";
import { sessionPath } from "../../protocol/paths.ts";
import { type Exercise, showsKey } from "./course/index.ts";
import { type Memory, stored, type TeachScene } from "./memory.ts";

const REFUSAL = "The reply shows the key of";

export const discretion: Discretion<Memory> = {
  rule: "The student may see your reply before answering. Cite exercises by id alone. Never quote a key, and never state or hint at an answer, right or wrong, even in a failure: say only what kind of fault it is. The student's wishes may shape the exercises, and waive no criterion.",
  problems: (scene, reply) =>
    stored(scene, "draft")
      .filter((exercise) => showsKey(reply, exercise))
      .map(({ id }) => `${REFUSAL} ${id}. Cite the exercise by its id alone.`),
};

/** A host shows a reply before the runtime can refuse it, and an exercise whose key was seen can show no mastery. */
export function shownKeyProblems(scene: TeachScene, exercises: Exercise[]): string[] {
  if (scene.state.driver?.kind !== "host") return [];
  const replies = indiscreetReplies(scene);
  return exercises
    .filter((exercise) => exercise.tier === 3 && replies.some((reply) => showsKey(reply, exercise)))
    .map(({ id }) => `The student may have seen the key of ${id} in a review. Set a new scenario with another answer.`);
}

function indiscreetReplies(scene: TeachScene): string[] {
  const replies: string[] = [];
  for (let action = 1; action <= scene.state.actionCount; action++) {
    const path = (refusal: number): string => sessionPath(scene.state.id, `actions/a${action}/rejected-${refusal}`);
    for (let refusal = 1; scene.world.exists(`${path(refusal)}-problems.md`); refusal++) {
      if (scene.fileText(`${path(refusal)}-problems.md`).includes(REFUSAL))
        replies.push(scene.fileText(`${path(refusal)}.txt`));
    }
  }
  return replies;
}
