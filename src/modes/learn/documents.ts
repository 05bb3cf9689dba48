import { oneLine } from "../../protocol/text.ts";
import { deliverables, type LearnScene, TASKS, type Task } from "./pack.ts";
import { DIMENSIONS, type Evaluation, evaluationAt, lowScores, planOf } from "./results.ts";

export function evaluationReport(scene: LearnScene, task: Task): string {
  const rounds = scene.memory[task.id].rounds.map((round, at, all) => {
    const first = all.findIndex(({ path }) => path === round.path);
    const evaluation = evaluationAt(scene, round);
    return {
      number: at + 1,
      repeats: first < at && first + 1,
      verdict: lowScores(evaluation).length === 0 ? "PASS" : "FAIL",
      scores: DIMENSIONS.map((name) => ({ name, score: evaluation.scores[name] })),
      fixes: fixLines(evaluation),
    };
  });
  return scene.world.render("learn/evaluation", { task, rounds });
}

/** The pack's index. Links start at the pack's name, which keeps them apart from other packs' in a vault. */
export function packIndex(scene: LearnScene): string {
  const { name } = scene.memory;
  const tasks = TASKS.map((task) => {
    const { judgment, rounds } = scene.memory[task.id];
    const last = rounds.at(-1);
    const links = deliverables(scene, task).map((path, at) => {
      const stem = task.files[at]?.replace(/\.md$/, "");
      const heading = headingOf(scene, path);
      return { target: `${name}/deliverables/${stem}`, label: oneLine(heading.replace(/[[\]|]/g, " "), 100) || stem };
    });
    const low = judgment === "LOW_QUALITY_PASS";
    return { ...task, links, low, fixes: low && last ? fixLines(evaluationAt(scene, last)) : [] };
  });
  const caveats = Object.values(scene.state.caveats);
  return scene.world.render("learn/readme", { name, title: oneLine(planOf(scene).title), tasks, caveats });
}

export function gist(scene: LearnScene): string[] {
  const parts = TASKS.map((task) => {
    const headings = deliverables(scene, task).map(
      (path, at) => oneLine(headingOf(scene, path), 100) || task.files[at],
    );
    const low = scene.memory[task.id].judgment === "LOW_QUALITY_PASS" ? " (scored too low)" : "";
    return `- ${task.title}${low}: ${headings.join("; ")}`;
  });
  return [
    `Your study pack: ${planOf(scene).title}`,
    ...parts,
    `Start with ${TASKS[0].files[0]}, the first link in the index below.`,
  ];
}

function headingOf(scene: LearnScene, path: string): string {
  return /^#{1,2} (.+)/m.exec(scene.read(scene.accepted(path)))?.[1] ?? "";
}

// On one line each, so that no fix can pose as the verdict line that tools look for.
function fixLines({ fixes }: Evaluation): Evaluation["fixes"] {
  return fixes.map(({ dimension, file, fix }) => ({
    dimension,
    file: oneLine(file),
    fix: oneLine(fix).replaceAll("判定：", "判定: "),
  }));
}
