import { judge, type Steps } from "../../engine/mode.ts";
import { oneLine } from "../../protocol/text.ts";
import { criteriaList, readVerdict, type Verdict } from "../../protocol/verdict.ts";
import type { Tier } from "./course/index.ts";
import type { Attempt, SetExercise } from "./lesson/index.ts";
import { changePractice, type Memory, practiceOf, type TeachScene } from "./memory.ts";
import { stop, wordOf } from "./words.ts";

const MOST_ROUNDS = 3;
const GRADING = "GRADING";

type Answered = SetExercise & Attempt;

export const practiceSteps: Steps<Memory> = {
  practice: {
    kind: "decide",
    phase: "ITERATE",
    decide(turn) {
      if (waiting(turn).length > 0) return "ask";
      if (ungraded(turn).length > 0) return "grade";
      if (turn.memory.tier === 3) return "done";
      turn.remember("tier", (turn.memory.tier + 1) as Tier);
      turn.remember("rounds", 0);
      return "onward";
    },
    routes: { ask: "exercise", grade: "grade", onward: "practice", done: "closing" },
  },
  exercise: {
    kind: "ask",
    phase: "ITERATE",
    gateId: "EXERCISE",
    template: "teach/exercise",
    data(scene) {
      const { tier, rounds } = scene.memory;
      const { prompt, reteaching, id } = due(scene);
      const set = practiceOf(scene).exercises.filter((each) => each.tier === tier && !each.reteaching);
      const number = set.findIndex((each) => each.id === id) + 1;
      const opens = rounds === 0 && number === 1 && { [`tier${tier}`]: true };
      return { feedback: feedbackShown(scene), ...opens, tier, number, count: set.length, reteaching, prompt };
    },
    accept(turn, answer) {
      const word = wordOf(answer);
      if (word === "stop") return stop(turn, `in the Tier ${turn.memory.tier} exercises`);
      const { id } = due(turn);
      const { attempts, skipped } = practiceOf(turn);
      const attempt = { exercise: id, answer, passed: null, feedback: "" };
      changePractice(turn, {
        news: [],
        ...(word ? { skipped: [...skipped, id] } : { attempts: [...attempts, attempt] }),
      });
      return "taken";
    },
    routes: { taken: "practice", stop: "exercise" },
  },
  grade: judge<Memory, Verdict>({
    title: "Reading your answer",
    quiet: true,
    phase: "ITERATE",
    role: "cs-scientist-critic",
    withoutUserWords: true,
    payload(scene) {
      // As a JSON string, an answer cannot pass for the end of the artifact or for another field.
      const answers = ungraded(scene).map(({ id, prompt, key, answer }, at) => ({
        id,
        number: at + 1,
        prompt: JSON.stringify(prompt),
        key: JSON.stringify(key),
        answer: JSON.stringify(answer).replace(/[\u0085\u2028\u2029]/g, "\\n"),
      }));
      return {
        GATE: GRADING,
        RULE: oneLine(scene.world.render("teach/grading", {})),
        CRITERIA: criteriaList(answers.map(({ id }) => `The answer to ${id} is right in substance.`)),
        ARTIFACT: scene.world.render("teach/answers", { answers }),
      };
    },
    read: (reply, scene) => readVerdict(reply, GRADING, ungraded(scene).length),
    accept(turn, { criteria }) {
      const news = ungraded(turn).map(({ id }) => id);
      const attempts = practiceOf(turn).attempts.map((attempt) => {
        const number = news.indexOf(attempt.exercise) + 1;
        const grade = number > 0 && criteria.find(({ id }) => id === `C${number}`);
        return grade ? { ...attempt, passed: grade.met, feedback: grade.reason } : attempt;
      });
      changePractice(turn, { attempts, news });
      turn.remember("rounds", turn.memory.rounds + 1);
      if (missed(turn).length === 0 || turn.memory.rounds >= MOST_ROUNDS) return "onward";
      return turn.memory.tier === 3 ? "transfer" : "reteach";
    },
    routes: { onward: "practice", reteach: "reteach", transfer: "transfer" },
  }),
};

export function answered(scene: TeachScene): Answered[] {
  const { exercises, attempts } = practiceOf(scene);
  return exercises.flatMap((exercise) =>
    attempts.filter((attempt) => attempt.exercise === exercise.id).map((attempt) => ({ ...exercise, ...attempt })),
  );
}

/** Those whose keys are still secret and still matter. */
export function unanswered(scene: TeachScene): SetExercise[] {
  const { exercises, attempts, skipped } = practiceOf(scene);
  return exercises.filter(({ id }) => !skipped.includes(id) && !attempts.some(({ exercise }) => exercise === id));
}

/** The wrong answers of the latest round. */
export function missed(scene: TeachScene): Answered[] {
  return justGraded(scene).filter(({ passed }) => !passed);
}

/** A key is shown only for a gap that will not be taught again. */
export function feedbackShown(scene: TeachScene): string {
  const retried = unanswered(scene).some(({ reteaching }) => reteaching);
  const grades = justGraded(scene).map(({ prompt, passed, feedback, key }) => ({
    about: oneLine(prompt, 70),
    passed,
    feedback,
    key: !passed && !retried && key,
  }));
  return grades.length > 0 ? scene.world.render("teach/feedback", { grades }).trim() : "";
}

function justGraded(scene: TeachScene): Answered[] {
  const { news } = practiceOf(scene);
  return answered(scene).filter(({ id }) => news.includes(id));
}

function ungraded(scene: TeachScene): Answered[] {
  return answered(scene).filter(({ passed, tier }) => passed === null && tier === scene.memory.tier);
}

function waiting(scene: TeachScene): SetExercise[] {
  return unanswered(scene).filter(({ tier }) => tier === scene.memory.tier);
}

function due(scene: TeachScene): SetExercise {
  const [exercise] = waiting(scene);
  if (!exercise) throw new Error("No exercise is waiting.");
  return exercise;
}
