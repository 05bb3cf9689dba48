// How a planner is told the rules that checks.ts holds it to, and how a task is written out.
import { fenced } from "../../protocol/text.ts";
import type { List, Read } from "../tests/steps.ts";
import { RUNNER_COMMANDS, suggestCommands } from "../tests/suggest.ts";
import type { Task } from "./schemas.ts";
import { filesOf } from "./tasks.ts";

export const TASK_GUIDE = `For each task an agent writes the named tests, the runtime sees them fail, and then the code is written. So each test must fail until its own task is done: mark one that would pass earlier \`"already_passes":true\`. A test's \`name\` is exactly what the runner will print (in pytest, Go and Rust, the function's name), and its \`requirements\` are those that it proves. A task has at most five files, tests included; every requirement needs a task; no TODOs. Scaffolding, such as a new manifest, goes in the \`files\` of the first task with tests.

Only where needed: \`depends_on\` (task ids), \`setup\` (commands to run first, such as installing a dependency), \`command\` (a narrower test command for a slow suite), \`remove_tests\` (names of tests that must go or be renamed), \`no_new_behaviour\` (why no test can fail first, as in a refactoring).
`;

const NAMES: Record<string, string> = {
  CTest: ". A test's name is that of its `add_test` or a discovered one, not of a function inside the program",
};

/** How to choose a verifier, with the test commands that suit the project. `read` gives null for a missing file. */
export function verifierGuide(read: Read, list?: List): string {
  const found = Object.entries(suggestCommands(read, list));
  const advice =
    found.length > 0 ? "use what fits this project" : "use one of these, preferring a runner that needs no install";
  return `The runtime runs the verifier in the project root. Take the strongest \`level\` that applies: 1 compiler or proof, 2 automated tests (the usual one), 3 reproducible measurement, 4 a person. \`test\` runs the whole suite and must report each test, so ${advice}:
${(found.length > 0 ? found : Object.entries(RUNNER_COMMANDS)).map(([runner, command]) => `- ${runner}: \`${command}\`${NAMES[runner] ?? ""}`).join("\n")}

Usually left out: \`checks\` (other commands that must exit 0 at the end, such as a type check), \`by_person\` (what only a person can check), a requirement's \`checked_by\` (which of those, word for word, proves it), \`formatter\` (only one that the project already uses).
`;
}

/** How each kind of value in a task is set. */
export type TaskStyle = Record<"words" | "path" | "command" | "code", (text: string) => string>;

const backticked = (text: string): string => `\`${text}\``;

/** An agent may copy a task's commands, so they reach it character for character. */
const FOR_AGENT: TaskStyle = { words: (text) => text, path: backticked, command: backticked, code: fenced };

export function taskText(task: Task, { words, path, command, code }: TaskStyle = FOR_AGENT): string {
  const ids = (names: string[]): string => names.map(words).join(" ");
  const tests = task.tests.map(({ name, file, requirements = [], already_passes, asserts }) => {
    const proves = requirements.length > 0 ? `, for ${ids(requirements)}` : "";
    return `Test "${words(name)}" in ${path(file)}${proves}${already_passes ? " (already passes)" : ""}: ${words(asserts)}`;
  });
  const items = [
    `Files: ${filesOf(task).map(path).join(" ")}`,
    task.requirements.length > 0 && `Meets: ${ids(task.requirements)}`,
    task.depends_on.length > 0 && `After: ${ids(task.depends_on)}`,
    ...task.setup.map((each) => `Set-up, run first by the runtime: ${command(each)}`),
    task.command && `Test command: ${command(task.command)}`,
    ...tests,
    ...task.remove_tests.map((name) => `Removes the test "${words(name)}"`),
    task.no_new_behaviour && `No new behaviour: ${words(task.no_new_behaviour)}`,
  ];
  const list = items.flatMap((item) => (item ? `- ${item}\n` : [])).join("");
  return `## Task ${words(task.id)}: ${words(task.title)}\n\n${list}\n${code(task.code)}\n`;
}
