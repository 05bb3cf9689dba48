import { type Discretion, gateSteps } from "../../engine/gate.ts";
import { kept } from "../../engine/memory.ts";
import { type Steps, worker } from "../../engine/mode.ts";
import { isQuick } from "../../engine/turn.ts";
import { type Exercise, exerciseProblems, showsKey } from "./course/index.ts";
import { conceptsShown, FOCUS_BYTES, pagesShown, queryFor, studentShown, subject, taughtShown } from "./documents.ts";
import {
  changePractice,
  courseOf,
  keepJson,
  type Memory,
  practiceOf,
  ROLE,
  stored,
  type TeachScene,
} from "./memory.ts";
import { Examined } from "./results.ts";

const APPLIES = "The Tier 2 exercises test the objective.";
export const TRANSFERS =
  "No Tier 3 exercise can be done from memory: each sets a scenario that is in neither the lesson's nor the sources' examples, and can be solved with what was taught.";
const KEYS = "Every key is right, and no exercise's text gives its answer away. Work each one out yourself.";

const discretion: Discretion<Memory> = {
  rule: "The student may see your reply before answering. Cite exercises by id alone. Never quote a key, and never state or hint at an answer, right or wrong, even in a failure: say only what kind of fault it is.",
  problems: (scene, reply) =>
    stored(scene, "draft")
      .filter((exercise) => showsKey(reply, exercise))
      .map(({ id }) => `The reply shows the key of ${id}. Cite the exercise by its id alone.`),
};

export const verifySteps: Steps<Memory> = {
  verify: worker<Memory, Examined>({
    phase: "VERIFY",
    role: ROLE,
    template: "teach/verify",
    data: (scene) => ({
      counts: isQuick(scene) ? ["3", "3", "2"] : ["3 or 4", "3 or 4", "2 or 3"],
      student: studentShown(scene),
      concepts: conceptsShown(scene),
      taught: taughtShown(scene),
      answered: answeredBefore(scene),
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
  ...exerciseGate("verify", "VERIFY", [APPLIES, TRANSFERS]),
};

/** GATE_3_TEACH over the draft that `author` wrote. */
export function exerciseGate(author: string, phase: string, criteria: string[]): Steps<Memory> {
  return {
    ...gateSteps<Memory>(`${author}.review`, {
      id: "GATE_3_TEACH",
      phase,
      criteria: () => [...criteria, KEYS],
      artifacts: (scene) => [kept(scene, "draft")],
      show: (scene) =>
        scene.world.render("teach/exercises-shown", {
          student: studentShown(scene),
          exercises: stored(scene, "draft"),
          answered: answeredBefore(scene),
          taught: taughtShown(scene),
          pages: pagesShown(scene, queryFor(scene), FOCUS_BYTES),
        }),
      discretion,
      domain: subject,
      author,
      onward: `${author}.set`,
    }),
    [`${author}.set`]: {
      kind: "decide",
      decide(turn) {
        changePractice(turn, { exercises: [...practiceOf(turn).exercises, ...stored(turn, "draft")] });
        return "set";
      },
      routes: { set: "practice" },
    },
  };
}

function answeredBefore(scene: TeachScene): string[] {
  const { exercises, retired = [] } = practiceOf(scene);
  return [...retired, ...exercises.map(({ prompt }) => prompt)].map((prompt) => JSON.stringify(prompt));
}

/** Recall may be asked for again. A Tier 3 scenario is new only once. */
export function reused(scene: TeachScene, exercises: Exercise[]): string[] {
  const { retired = [] } = practiceOf(scene);
  return exercises
    .filter(({ tier, prompt }) => tier === 3 && retired.includes(prompt))
    .map(({ id }) => `The student has answered ${id} before. Set a new scenario.`);
}

function numbered({ exercises }: Examined): Exercise[] {
  return exercises.map((exercise, at) => ({ ...exercise, id: `X${at + 1}` }));
}
