import { type Badge, badge } from "cs-scientist/mode";
import { isSettled, type LearnContext, type Progress, STATUS, TASKS } from "./pack.ts";
import { DIMENSIONS, evaluationAt, lowScores, PASS_MARK, planOf } from "./results.ts";

export default function panel(ctx: LearnContext): object {
  return {
    title: "plan" in ctx.session.results && planOf(ctx).title,
    passMark: PASS_MARK,
    settled: TASKS.filter(({ id }) => isSettled(ctx.state[id])).length,
    tasks: TASKS.map(({ id, title, files }, at) => ({
      id,
      title,
      number: at + 1,
      files: files.join(", "),
      badge: standing(ctx, ctx.state[id]),
      ...roundsOf(ctx, ctx.state[id]),
    })),
  };
}

function standing({ session }: LearnContext, { status, judgment, unjudged }: Progress): Badge {
  if (judgment === "PASS") return badge("pass", "passed");
  if (judgment === "LOW_QUALITY_PASS") return badge("fail", "kept below the pass mark");
  if (status === STATUS.waiting) return badge("pending", "not started");
  if (["completed", "aborted"].includes(session.status)) return badge("pending", "not finished");
  return badge("pending", unjudged ? "being evaluated" : judgment === "FAIL" ? "being repaired" : "being built");
}

function roundsOf(ctx: LearnContext, { rounds }: Progress): object {
  const evaluations = rounds.map((round) => evaluationAt(ctx, round));
  return {
    rounds: evaluations.map((evaluation, at) => ({
      number: at + 1,
      badge: lowScores(evaluation).length === 0 ? badge("pass", "PASS") : badge("fail", "FAIL"),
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
