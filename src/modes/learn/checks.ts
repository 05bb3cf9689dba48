import { differs } from "../../engine/artifacts.ts";
import { containsQuote } from "../../evidence/quote.ts";
import { deliverables, type LearnScene, packPaths, type Task } from "./pack.ts";
import { type Evaluation, lowScores, PASS_MARK, type Plan } from "./results.ts";

/** Problems name a quote by its place, since they go into a handoff and the question's words must not. */
export function backgroundIsQuoted(scene: LearnScene, { background }: Plan): string[] {
  const { question, contract } = packPaths(scene);
  const [asked, agreed] = [scene.fileText(question), scene.fileText(contract)];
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

/** Another file may have changed, but the gate judges the contract. */
export function contractIsRevised(scene: LearnScene): string[] {
  const { contract } = packPaths(scene);
  return differs(scene, contract) ? [] : [`${contract} is unchanged, and it is what the critic judges. Revise it.`];
}

export function repairIsMade(scene: LearnScene, task: Task): string[] {
  const { lessons } = packPaths(scene);
  const files = deliverables(scene, task);
  return [
    ...(files.some((path) => differs(scene, path)) ? [] : [`None of ${files.join(", ")} has changed. Make the fixes.`]),
    ...(differs(scene, lessons) ? [] : [`${lessons} is unchanged. Add what this repair taught you.`]),
  ];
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
  if (low.length > 0 && [evaluation.verdict, evaluation.judgment].some((claim) => /^pass$/i.test(String(claim)))) {
    problems.push(
      `The result says PASS with ${low.join(", ")} under ${PASS_MARK}. Give scores and fixes only: the runtime judges.`,
    );
  }
  return problems;
}
