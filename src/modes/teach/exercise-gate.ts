import { gateSteps } from "../../engine/gate.ts";
import { kept } from "../../engine/memory.ts";
import type { AskStep, Steps } from "../../engine/mode.ts";
import { taughtConcepts } from "./course/index.ts";
import { FOCUS_BYTES, pagesShown, queryFor, studentShown, subject, taughtShown } from "./documents.ts";
import { changePractice, courseOf, type Memory, practiceOf, stored, type TeachScene } from "./memory.ts";
import { unanswered } from "./practice.ts";
import { talkShown } from "./reply.ts";
import { discretion, shownKeyProblems } from "./shown-keys.ts";

export const GATE = "GATE_3_TEACH";

export const APPLIES = "The Tier 2 exercises test the objective.";
export const TRANSFERS =
  "No Tier 3 exercise can be done from memory: each sets a scenario that is in neither the lesson's nor the sources' examples, and can be solved with what was taught.";
export const TESTS =
  "Each Tier 3 exercise needs every concept listed after its `Tests`: without any one of them, a student could not give an answer that its key passes. A pass will be called mastery of each.";
export const RETESTS =
  "Each exercise tests what the one that it replaces tested, and the text read before it solves none that is still to come.";
const KEYS = "Every key is right, and no exercise's text gives its answer away. Work each one out yourself.";

/** GATE_3_TEACH over the draft that `author` wrote. No exercise reaches the student in any other way. */
export function exerciseGate(author: string, phase: string, criteria: string[]): Steps<Memory> {
  const steps = gateSteps<Memory>(`${author}.review`, {
    subject: "the exercises",
    quiet: true,
    id: GATE,
    phase,
    criteria: () => [...criteria, KEYS],
    artifacts: (scene) => [kept(scene, "draft")],
    show: draftShown,
    discretion,
    domain: subject,
    author,
    onward: `${author}.set`,
  });
  const blocked = steps[`${author}.review.blocked`] as AskStep<Memory>;
  return {
    ...steps,
    // The person who decides is the student, so they are not sent to the file with the keys.
    [`${author}.review.blocked`]: {
      ...blocked,
      data: (scene) => ({ ...blocked.data?.(scene), files: ["your exercises"] }),
    },
    [`${author}.set`]: {
      kind: "decide",
      decide(turn) {
        const draft = stored(turn, "draft");
        const shown = shownKeyProblems(turn, draft);
        if (shown.length > 0) {
          turn.note("Exercises to replace", shown.join("\n"));
          return "shown";
        }
        const mark = turn.state.gates[GATE] !== "pass" && { overridden: true };
        changePractice(turn, {
          exercises: [...practiceOf(turn).exercises, ...draft.map((each) => ({ ...each, ...mark }))],
        });
        return "set";
      },
      routes: { set: "practice", shown: author },
    },
  };
}

/** The prompts that the student has met, in this pass through the exercises or an earlier one. */
export function metBefore(scene: TeachScene): string[] {
  const { exercises, retired = [] } = practiceOf(scene);
  const coming = unanswered(scene).map(({ id }) => id);
  const met = exercises.filter(({ id }) => !coming.includes(id)).map(({ prompt }) => prompt);
  return [...retired, ...met].map((prompt) => JSON.stringify(prompt));
}

function draftShown(scene: TeachScene): string {
  const course = courseOf(scene);
  const earlier = practiceOf(scene).exercises;
  return scene.world.render("teach/exercises-shown", {
    student: studentShown(scene),
    concepts: taughtConcepts(course),
    exercises: stored(scene, "draft").map((exercise) => ({
      ...exercise,
      tests: taughtConcepts(course, exercise.concepts)
        .map(({ name }) => name)
        .join("; "),
      replaces: earlier.findLast(({ id }) => id.split(".")[0] === exercise.id.split(".")[0])?.prompt,
    })),
    answered: metBefore(scene),
    coming: unanswered(scene).map(({ prompt }) => JSON.stringify(prompt)),
    taught: taughtShown(scene),
    talk: talkShown(scene),
    pages: pagesShown(scene, queryFor(scene), FOCUS_BYTES),
  });
}
