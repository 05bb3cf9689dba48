import { containsQuote } from "cs-scientist/evidence";
import { deliverables, type LearnContext, packPaths, type Task } from "./pack.ts";
import { withoutNotice } from "./page-notice.ts";
import { type Evaluation, lowScores, PASS_MARK, type Plan } from "./results.ts";

/** Problems name a quote by its place, since they go into a handoff and the question's words must not. */
export function backgroundIsQuoted(ctx: LearnContext, { background }: Plan): string[] {
  const { question, contract } = packPaths(ctx);
  const [asked, agreed] = [ctx.file(question) ?? "", ctx.file(contract) ?? ""];
  return background.flatMap(({ quote }, at) => {
    if (!containsQuote(asked, quote)) {
      return [
        `background[${at}].quote is not in ${question}. Copy one unbroken passage exactly, typos too, or drop the item.`,
      ];
    }
    return containsQuote(agreed, quote)
      ? []
      : [`background[${at}].quote is not in ${contract}. Give it there beside its item.`];
  });
}

/** The gate judges the contract alone. Once the user has spoken, its author may be right to leave it as it is. */
export function contractIsRevised(ctx: LearnContext): string[] {
  const { contract } = packPaths(ctx);
  return ctx.differs(contract) || ctx.objections("contract").answered
    ? []
    : [`${contract} is unchanged, and it is what the critic judges. Revise it.`];
}

export function repairIsMade(ctx: LearnContext, task: Task): string[] {
  const { lessons } = packPaths(ctx);
  const files = deliverables(ctx, task);
  const { against, answered } = ctx.objections(`${task.id}.evaluate`);
  const same = files.some(ctx.differs)
    ? against(evaluated(ctx, task, (path) => ctx.file(path) ?? "")).length > 0 &&
      `Apart from white space, ${files.join(", ")} are a version that has already failed. Make the fixes.`
    : `None of ${files.join(", ")} has changed. Make the fixes.`;
  return [
    ...(same && !answered ? [same] : []),
    ...(ctx.differs(lessons) ? [] : [`${lessons} is unchanged. Add what this repair taught you.`]),
  ];
}

/** What an evaluator scores, and the contract that it scores it against. */
export function evaluated(
  ctx: LearnContext,
  task: Task,
  read = (path: string) => ctx.read(ctx.accepted(path)),
): string {
  return [packPaths(ctx).contract, ...deliverables(ctx, task)]
    .map((path) => `=== ${path}\n${withoutNotice(read(path))}`)
    .join("\n");
}

/** The fixes that earlier rounds required, as the next evaluation must answer them. */
export function fixesToClose(ctx: LearnContext, task: Task): { id: string; text: string }[] {
  return ctx.objections(`${task.id}.evaluate`).open.map((text, at) => ({ id: `C${at + 1}`, text }));
}

export function fixesAreAnswered(ctx: LearnContext, task: Task, evaluation: Evaluation): string[] {
  return fixesToClose(ctx, task).flatMap(({ id }) => {
    const [answer, second] = evaluation.criteria.filter((each) => each.id.toUpperCase() === id);
    if (!answer || second) return `criteria: answer ${id} once, with met and a reason.`;
    return answer.met || lowScores(evaluation).length > 0
      ? []
      : `${id} is unmet, yet no score is under ${PASS_MARK}. Lower the score that it concerns, and give the fix.`;
  });
}

export function evaluationAddsUp(task: Task, evaluation: Evaluation): string[] {
  const low = lowScores(evaluation);
  const problems = low
    .filter((name) => !evaluation.fixes.some(({ dimension }) => dimension === name))
    .map((name) => `${name} is under ${PASS_MARK} with no entry in fixes. Say what would raise it.`);
  for (const [at, { file }] of evaluation.fixes.entries()) {
    if (!task.files.some((name) => file.includes(name))) {
      problems.push(
        `fixes[${at}].file must be one of this task's: ${task.files.map((name) => `deliverables/${name}`).join(", ")}`,
      );
    }
  }
  return problems;
}
