// How a planner is told the rules that checks.ts holds it to, and how a task is written out.
import { fenced } from "../../protocol/text.ts";
import type { List, Read } from "../tests/steps.ts";
import { RUNNER_COMMANDS, suggestCommands } from "../tests/suggest.ts";
import type { Task } from "./schemas.ts";
import { filesOf } from "./tasks.ts";

export const TASK_GUIDE = `Each requirement needs a task. Its tests must fail before its code is written; mark one that cannot \`already_passes\`. A test's \`name\` is what the runner prints (in pytest, Go, Rust: the function's); its \`requirements\` are those it proves. For a changed expectation, name the old test. \`files\` may hold folders; a new manifest goes in the first task with tests.

Only where needed: \`setup\` (run first: an install or upgrade; \`mv\`, \`rm\`, \`sed\`, which agents cannot run), \`command\` (a narrower test command; for type tests, the compiler's from \`checks\`), \`update\` (a command to rewrite other tests' snapshots), \`remove_tests\` (those that go or change title), \`no_new_behaviour\` (why no test can fail first: a rename, upgrade, docs, CSS. It may then edit tests in its \`files\`; prove it by a check like \`! grep -rw old src\`).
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
    task.update && `Snapshots, rewritten by the runtime once this task's tests pass: ${command(task.update)}`,
    ...tests,
    ...task.remove_tests.map((name) => `Removes the test "${words(name)}"`),
    task.no_new_behaviour && `No new behaviour: ${words(task.no_new_behaviour)}`,
  ];
  const list = items.flatMap((item) => (item ? `- ${item}\n` : [])).join("");
  return `## Task ${words(task.id)}: ${words(task.title)}\n\n${list}\n${code(task.code)}\n`;
}
