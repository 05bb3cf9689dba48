import { differs } from "../../engine/artifacts.ts";
import { failedBefore, objectionsOf, openVersions, userSpokeSince } from "../../engine/objections.ts";
import { containsQuote } from "../../evidence/quote.ts";
import { deliverables, type LearnScene, packPaths, type Task } from "./pack.ts";
import { withoutNotice } from "./page-notice.ts";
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

/** Whether the user has spoken since the work last failed. Its author may then be right to leave it as it is. */
export function isAnswered(scene: LearnScene, key: string): boolean {
  const last = openVersions(scene, key).at(-1);
  return last !== undefined && userSpokeSince(scene, last);
}

/** Another file may have changed, but the gate judges the contract. */
export function contractIsRevised(scene: LearnScene): string[] {
  const { contract } = packPaths(scene);
  return differs(scene, contract) || isAnswered(scene, "contract")
    ? []
    : [`${contract} is unchanged, and it is what the critic judges. Revise it.`];
}

export function repairIsMade(scene: LearnScene, task: Task): string[] {
  const { lessons } = packPaths(scene);
  const files = deliverables(scene, task);
  const same = files.some((path) => differs(scene, path))
    ? failedBefore(
        scene,
        task.id,
        evaluated(scene, task, (path) => scene.fileText(path)),
      ).length > 0 &&
      `Apart from white space, ${files.join(", ")} are a version that has already failed. Make the fixes.`
    : `None of ${files.join(", ")} has changed. Make the fixes.`;
  return [
    ...(same && !isAnswered(scene, task.id) ? [same] : []),
    ...(differs(scene, lessons) ? [] : [`${lessons} is unchanged. Add what this repair taught you.`]),
  ];
}

/** What an evaluator scores, and the contract that it scores it against. */
export function evaluated(
  scene: LearnScene,
  task: Task,
  read = (path: string) => scene.read(scene.accepted(path)),
): string {
  return [packPaths(scene).contract, ...deliverables(scene, task)]
    .map((path) => `=== ${path}\n${withoutNotice(read(path))}`)
    .join("\n");
}

/** The fixes that earlier rounds required, as the next evaluation must answer them. */
export function fixesToClose(scene: LearnScene, task: Task): { id: string; text: string }[] {
  return objectionsOf(scene, openVersions(scene, task.id)).map((text, at) => ({ id: `C${at + 1}`, text }));
}

export function fixesAreAnswered(scene: LearnScene, task: Task, evaluation: Evaluation): string[] {
  return fixesToClose(scene, task).flatMap(({ id }) => {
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
  if (low.length > 0 && [evaluation.verdict, evaluation.judgment].some((claim) => /^pass$/i.test(String(claim)))) {
    problems.push(
      `The result says PASS with ${low.join(", ")} under ${PASS_MARK}. Give scores and fixes only: the runtime judges.`,
    );
  }
  return problems;
}
