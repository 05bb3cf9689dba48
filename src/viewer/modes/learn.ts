import { isFinished } from "../../engine/state.ts";
import { isSettled, type LearnScene, type Progress, STATUS, TASKS } from "../../modes/learn/pack.ts";
import { DIMENSIONS, evaluationAt, lowScores, PASS_MARK, planOf } from "../../modes/learn/results.ts";
import { type Badge, fail, pass, pending } from "./badge.ts";

export function learnPanel(scene: LearnScene): object {
  return {
    title: "plan" in scene.state.results && planOf(scene).title,
    passMark: PASS_MARK,
    settled: TASKS.filter(({ id }) => isSettled(scene.memory[id])).length,
    tasks: TASKS.map(({ id, title, files }, at) => ({
      id,
      title,
      number: at + 1,
      files: files.join(", "),
      badge: standing(scene, scene.memory[id]),
      ...roundsOf(scene, scene.memory[id]),
    })),
  };
}

function standing({ state }: LearnScene, { status, judgment, unjudged }: Progress): Badge {
  if (judgment === "PASS") return pass("passed");
  if (judgment === "LOW_QUALITY_PASS") return fail("kept below the pass mark");
  if (status === STATUS.waiting) return pending("not started");
  if (isFinished(state)) return pending("not finished");
  return pending(unjudged ? "being evaluated" : judgment === "FAIL" ? "being repaired" : "being built");
}

function roundsOf(scene: LearnScene, { rounds }: Progress): object {
  const evaluations = rounds.map((round) => evaluationAt(scene, round));
  return {
    rounds: evaluations.map((evaluation, at) => ({
      number: at + 1,
      badge: lowScores(evaluation).length === 0 ? pass("PASS") : fail("FAIL"),
    })),
    dimensions: DIMENSIONS.map((name) => ({
      name: name.replaceAll("_", " "),
      scores: evaluations.map((each) => ({ score: each.scores[name], low: lowScores(each).includes(name) })),
    })),
    fixes: evaluations.flatMap(({ fixes }, at) =>
      fixes.map(({ dimension, file, fix }) => ({ round: at + 1, about: dimension.replaceAll("_", " "), file, fix })),
    ),
  };
}
