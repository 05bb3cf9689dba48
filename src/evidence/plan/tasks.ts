import { repeated } from "../../protocol/ids.ts";
import { SESSIONS_FOLDER } from "../../protocol/paths.ts";
import { normalPath } from "../project/paths.ts";
import type { Plan, Scope, Task } from "./schemas.ts";

// Narrow on purpose: "todo" is a Spanish word and a kind of app, and `...` is syntax.
const PLACEHOLDER =
  /^\W*(?:TODO|TBD)\W*$|^\s*(?:\.{3}|…)\s*$|(?:\/\/|\/\*|#) *(?:TODO|TBD|FIXME|[Ii]mplement (?:this|me|later|here)|[Yy]our code here)\b/;

/** What is wrong with a plan, given the ids of the requirements that it must cover. */
export function planProblems({ tasks }: Plan, requirements: string[]): string[] {
  const ids = tasks.map(({ id }) => id);
  const ordered = inOrder(tasks);
  const stranded = tasks.filter((task) => !ordered.includes(task)).map(({ id }) => id);
  return [
    ...repeated(ids).map((id) => `Two tasks have the id ${id}. Give each its own.`),
    ...requirements
      .filter((id) => !tasks.some((task) => task.requirements.includes(id)))
      .map((id) => `Requirement ${id} has no task. Add it to the requirements of the task that meets it.`),
    ...tasks.flatMap((task) => taskProblems(task, ids, requirements).map((problem) => `Task ${task.id} ${problem}`)),
    ...(stranded.length > 0 ? [`The dependencies of ${stranded.join(", ")} form a cycle. Break it.`] : []),
  ];
}

/** The tasks as written, except that each follows those it depends on. Tasks that wait on a cycle are left out. */
export function inOrder(tasks: Task[]): Task[] {
  const ordered: Task[] = [];
  const waiting = (id: string): boolean => tasks.some((task) => task.id === id && !ordered.includes(task));
  for (;;) {
    const ready = tasks.find((task) => !ordered.includes(task) && !task.depends_on.some(waiting));
    if (!ready) return ordered;
    ordered.push(ready);
  }
}

export function filesOf(task: Task): string[] {
  return [...new Set([...task.files, ...task.tests.map(({ file }) => file)].map(normalPath))];
}

/** Whether one of the task's tests must be seen to fail before its code is written. */
export function needsRed({ tests }: Task): boolean {
  return tests.some(({ already_passes }) => !already_passes);
}

/** Whether the task's tests are judged by one of the scope's checks, such as the compiler, and are no part of the suite. */
export function isJudgedByCheck({ command }: Task, { verifier }: Scope): boolean {
  return Boolean(command && command !== verifier.test && verifier.checks.includes(command));
}

function taskProblems(task: Task, ids: string[], requirements: string[]): string[] {
  const files = filesOf(task);
  const outside = (path: string): boolean =>
    /^(?:|\.\.|\.git|[A-Za-z]:)$/.test(top(path)) || top(path) === SESSIONS_FOLDER;
  const placeholders = [task.title, task.code, ...task.tests.map(({ asserts }) => asserts)].flatMap(
    (text) => PLACEHOLDER.exec(text)?.[0] ?? [],
  );
  return [
    ...files.filter(outside).map((path) => `names ${path}. Give a project file, relative to the project root.`),
    ...[...new Set([...task.requirements, ...task.tests.flatMap((test) => test.requirements ?? [])])]
      .filter((id) => !requirements.includes(id))
      .map((id) => `names ${id}, which is no requirement.`),
    ...task.depends_on.filter((id) => !ids.includes(id)).map((id) => `depends on ${id}, which is no task.`),
    ...repeated(task.tests.map(({ name }) => name)).map((name) => `has two tests named "${name}". Rename one.`),
    ...placeholders.map((text) => `holds the placeholder "${text.trim()}". Write the real thing.`),
  ];
}

function top(path: string): string {
  return path.split("/")[0] ?? "";
}
