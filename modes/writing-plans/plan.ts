import { filesOf, inOrder, Plan, Scope, type Task, taskText } from "cs-scientist/evidence";
import {
  type Argument,
  badInput,
  type Context,
  cell,
  codeBlock,
  codeSpan,
  inline,
  listedCommand,
  optionalText,
  pageWords,
  prose,
  text,
  z,
} from "cs-scientist/mode";

const NOTICE = "A model wrote this plan. Code checked its structure, and ran none of its code or commands.";

const WORDS = pageWords(NOTICE, {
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
});

export const Draft = z.object({
  title: text(),
  scope: Scope,
  approach: optionalText().describe("How the parts fit, and why this way"),
  plan: Plan,
  ...WORDS.fields,
});
type Draft = z.infer<typeof Draft>;

export function specAt({ text, path }: Argument, { exists }: Context): string {
  if (text.trim() && exists(path)) return codeSpan(path);
  throw badInput(`"${text}" does not exist (looked for ${path}). Give the path of a spec file, or no input at all.`);
}

export function pageOf({ exists, steps }: Context): object {
  const { title, scope, approach, plan }: Draft = steps.draft;
  const tasks = inOrder(plan.tasks);
  const idsOf = (fits: (task: Task) => boolean): string =>
    cell(
      tasks
        .filter(fits)
        .map(({ id }) => id)
        .join(", "),
    );
  const { test, checks, by_person } = scope.verifier;
  const { headings, notice } = WORDS.of(steps.draft);
  const commands = (label: string, ...runs: (string | null | undefined)[]): string[] =>
    runs.flatMap((run) => (run ? `${label}: ${listedCommand(run)}` : []));
  return {
    headings,
    notice,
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
      ...commands(headings.test, test),
      ...commands(headings.check, ...checks),
      ...commands(headings.formatter, scope.formatter),
      ...by_person.map((each) => `${headings.by_person}: ${inline(each)}`),
    ],
    files: [...new Set(tasks.flatMap(filesOf))].map((path) => ({
      path: codeSpan(path),
      isNew: !exists(path),
      tasks: idsOf((task) => filesOf(task).includes(path)),
    })),
    tasks: tasks.map(taskSection),
  };
}

function taskSection(task: Task): string {
  const code = (text: string): string => codeBlock(text, languageOf(task));
  return taskText(task, { words: inline, path: codeSpan, command: listedCommand, code }).trimEnd();
}

/** The extension that all its files share, since one block holds the code for all of them. */
function languageOf(task: Task): string | undefined {
  const [extension, ...others] = new Set(filesOf(task).map((path) => /[^/]\.([^./]+)$/.exec(path)?.[1] ?? ""));
  return others.length === 0 ? extension : undefined;
}
