import { existsSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import * as z from "zod/mini";
import {
  filesOf,
  inOrder,
  Plan,
  planFitProblems,
  Scope,
  scopeProblems,
  TASK_GUIDE,
  type Task,
  taskText,
  verifierGuide,
} from "../../evidence/plan/index.ts";
import { readUpTo } from "../../evidence/read-up-to.ts";
import { badInput } from "../../protocol/fault.ts";
import { cell, codeBlock, codeSpan, inline, listedCommand, prose } from "../../protocol/markdown.ts";
import { described, maybe, words } from "../../protocol/schema.ts";
import { decodeText } from "../../protocol/text.ts";
import { projectPath } from "../../runtime/intake.ts";
import { render } from "../../runtime/render.ts";
import { headingsField, headingsOf } from "./headings.ts";
import type { Job } from "./job.ts";
import { noticeField, noticeOf } from "./notice.ts";
import { skill } from "./skill.ts";

const HEADINGS = {
  requirements: "Requirements",
  id: "Id",
  requirement: "Requirement",
  constraints: "Constraints",
  approach: "Approach",
  done: "Done when",
  test: "Run the tests with",
  check: "Must also pass",
  formatter: "Format with",
  by_person: "Check by hand",
  files: "Files",
  tasks: "Tasks",
  new: "new",
  how: "How to work",
  method: "For each task in turn: write its tests, see them fail, write the code, see every test pass, commit.",
};

const Draft = z.object({
  title: words(),
  scope: Scope,
  approach: described(maybe(), "How the parts fit, and why this way"),
  plan: Plan,
  headings: headingsField(HEADINGS),
  notice: noticeField("writing-plans"),
});
type Draft = z.infer<typeof Draft>;

export const writingPlans = skill({
  file: "plan.md",
  draft: Draft,
  async brief(job) {
    const guide = verifierGuide((path) => {
      const bytes = readUpTo(join(job.root, path), job.settings.limits.topic_bytes);
      return bytes && decodeText(bytes);
    });
    return {
      root: job.root,
      specs: job.inputs.map((input) => specAt(job, input)),
      verifier: guide,
      tasks: TASK_GUIDE,
    };
  },
  async check(job, draft) {
    const problems = [...scopeProblems(draft.scope), ...planFitProblems(draft.plan, draft.scope)];
    if (problems.length > 0) return { problems };
    return { value: { page: pageOf(job, draft), notes: [render("skills/writing-plans/next", {}).trim()] } };
  },
});

function specAt({ root, cwd }: Job, input: string): string {
  const path = resolve(cwd, input);
  if (input.trim() && existsSync(path)) return codeSpan(projectPath(root, path) || ".");
  throw badInput(`"${input}" does not exist (looked in ${cwd}). Give the path of a spec file, or no input at all.`);
}

function pageOf({ root }: Job, { title, scope, approach, plan, headings, notice }: Draft): string {
  const tasks = inOrder(plan.tasks);
  const idsOf = (fits: (task: Task) => boolean): string =>
    cell(
      tasks
        .filter(fits)
        .map(({ id }) => id)
        .join(", "),
    );
  const { test, checks, by_person } = scope.verifier;
  const h = headingsOf(HEADINGS, headings);
  const commands = (label: string, ...runs: (string | null | undefined)[]): string[] =>
    runs.flatMap((run) => (run ? `${label}: ${listedCommand(run)}` : []));
  return render("skills/writing-plans/page", {
    h,
    notice: noticeOf("writing-plans", notice),
    title: inline(title),
    problem: prose(scope.problem),
    requirements: scope.requirements.map(({ id, text }) => ({
      id: cell(id),
      text: cell(text),
      tasks: idsOf((task) => task.requirements.includes(id)),
    })),
    constraints: scope.constraints.map(inline),
    approach: approach && prose(approach),
    done: inline(scope.done_when),
    checks: [
      ...commands(h.test, test),
      ...commands(h.check, ...checks),
      ...commands(h.formatter, scope.formatter),
      ...by_person.map((each) => `${h.by_person}: ${inline(each)}`),
    ],
    files: [...new Set(tasks.flatMap(filesOf))].map((path) => ({
      path: codeSpan(path),
      isNew: !existsSync(join(root, path)),
      tasks: idsOf((task) => filesOf(task).includes(path)),
    })),
    tasks: tasks.map(taskSection),
  });
}

function taskSection(task: Task): string {
  const code = (text: string): string => codeBlock(text, languageOf(task));
  return taskText(task, { words: inline, path: codeSpan, command: listedCommand, code }).trimEnd();
}

/** The extension that all its files share, since one block holds the code for all of them. */
function languageOf(task: Task): string | undefined {
  const [extension, ...others] = new Set(filesOf(task).map((path) => extname(path).slice(1)));
  return others.length === 0 ? extension : undefined;
}
