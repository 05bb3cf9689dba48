import { type Changes, durationText, type End, oneLine } from "cs-scientist/mode";
import { deliverables, type LearnContext, packPaths, reportPath, type State, TASKS, type Task } from "./pack.ts";
import { DIMENSIONS, type Evaluation, evaluationAt, lowScores, planOf } from "./results.ts";
import { record } from "./run-record.ts";

export const finish: End<State> = {
  finish: (ctx) => [
    { publish: { [indexPath(ctx)]: packIndex(ctx) }, state: { stage: "finished", current: null } },
    record("project_finished", {
      project: ctx.state.name,
      status: TASKS.every(({ id }) => ctx.state[id].judgment === "PASS") ? "PASS" : "LOW_QUALITY_PASS",
      duration: durationText(Date.parse(ctx.session.now) - Date.parse(ctx.session.startedAt)),
    }),
  ],
  result: indexPath,
};

export function publishReport(task: Task): Changes<State> {
  return (ctx) => ({ publish: { [reportPath(ctx, task)]: evaluationReport(ctx, task) } });
}

function indexPath(ctx: LearnContext): string {
  return `${packPaths(ctx).output}/README.md`;
}

function evaluationReport(ctx: LearnContext, task: Task): string {
  const rounds = ctx.state[task.id].rounds.map((round, at, all) => {
    const first = all.findIndex(({ path }) => path === round.path);
    const evaluation = evaluationAt(ctx, round);
    return {
      number: at + 1,
      repeats: first < at && first + 1,
      verdict: lowScores(evaluation).length === 0 ? "PASS" : "FAIL",
      scores: DIMENSIONS.map((name) => ({ name, score: evaluation.scores[name] })),
      fixes: fixLines(evaluation),
    };
  });
  return ctx.render("templates/evaluation.md", { task, rounds });
}

/** The pack's index. Links start at the pack's name, which keeps them apart from other packs' in a vault. */
function packIndex(ctx: LearnContext): string {
  const { name } = ctx.state;
  const tasks = TASKS.map((task) => {
    const { judgment, rounds } = ctx.state[task.id];
    const last = rounds.at(-1);
    const links = deliverables(ctx, task).map((path, at) => {
      const stem = task.files[at]?.replace(/\.md$/, "");
      const heading = headingOf(ctx, path);
      return { target: `${name}/deliverables/${stem}`, label: oneLine(heading.replace(/[[\]|]/g, " "), 100) || stem };
    });
    const low = judgment === "LOW_QUALITY_PASS";
    return { ...task, links, low, fixes: low && last ? fixLines(evaluationAt(ctx, last)) : [] };
  });
  const caveats = Object.values(ctx.session.caveats);
  return ctx.render("templates/readme.md", { name, title: oneLine(planOf(ctx).title), tasks, caveats });
}

export function gist(ctx: LearnContext): string[] {
  const parts = TASKS.map((task) => {
    const headings = deliverables(ctx, task).map((path, at) => oneLine(headingOf(ctx, path), 100) || task.files[at]);
    const low = ctx.state[task.id].judgment === "LOW_QUALITY_PASS" ? " (scored too low)" : "";
    return `- ${task.title}${low}: ${headings.join("; ")}`;
  });
  return [
    `Your study pack: ${planOf(ctx).title}`,
    ...parts,
    `Start with ${TASKS[0].files[0]}, the first link in the index below.`,
  ];
}

function headingOf(ctx: LearnContext, path: string): string {
  return /^#{1,2} (.+)/m.exec(ctx.read(ctx.accepted(path)))?.[1] ?? "";
}

// On one line each, so that no fix can pose as the verdict line that tools look for.
function fixLines({ fixes }: Evaluation): Evaluation["fixes"] {
  return fixes.map(({ dimension, file, fix }) => ({
    dimension,
    file: oneLine(file),
    fix: oneLine(fix).replaceAll("判定：", "判定: "),
  }));
}
