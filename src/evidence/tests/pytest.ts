// pytest cannot print a report. It is asked for one by a flag, since a variable would reach the tests and what they start.
import { join, posix } from "node:path";
import { quoted } from "../shell.ts";
import { isRunner, type Read, type Step, splitCommand } from "./steps.ts";
import { PYTHON_FILES } from "./suggest.ts";

/** The key, among a command's variables, of the folder for the reports. The command never sees it. */
export const PYTEST_REPORTS = "CS_SCIENTIST_PYTEST_REPORTS";

const LAUNCHER = String.raw`(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"'])*|env|time|timeout \w+|(?:uv|poetry|pipenv|pdm|pixi) run(?: --[\w=-]+)*)`;
const MODULE = String.raw`\S*(?:python|pypy|py|coverage)[\d.]*(?:\.exe)?(?: +[\w.,:=/-]+)*? +-m +`;
const PYTEST = new RegExp(String.raw`^[\s(]*(?:${LAUNCHER} +)*(?:${MODULE}|\S*[/\\])?py\.?test(?=[\s)]|$)`);
const SETTINGS = ["pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"];
const ADDOPTS = /^addopts\s*[=:].*(?:\n[ \t"'\]].*)*/m;

/** The options that pytest takes from the project's settings and the user's environment. */
export function pytestOptions(steps: Step[], read: Read): string {
  const folders = [...new Set([".", ...steps.map(({ cwd }) => cwd)])];
  const files = folders.flatMap((folder) => SETTINGS.map((name) => read(posix.join(folder, name)) ?? ""));
  return [process.env.PYTEST_ADDOPTS, ...files.map((text) => ADDOPTS.exec(text)?.[0])].join(" ");
}

/** The variables for a run. There are none where the project has its own say about the report. */
export function pytestRequest(command: string, steps: Step[], read: Read, folder: string): Record<string, string> {
  const texts = steps.map(({ text }) => text).join("\n");
  if (/--junit-?xml|no:junitxml/.test(`${texts} ${pytestOptions(steps, read)}`)) return {};
  if (splitCommand(command).some(({ text }) => PYTEST.test(text))) return { [PYTEST_REPORTS]: folder };
  // No flag reaches a pytest inside a script or a task runner.
  const hidden = !steps.some(isRunner) && PYTHON_FILES.some((path) => read(path) !== null);
  if (!hidden && !/py\.?test/i.test(texts)) return {};
  return { PYTEST_ADDOPTS: `${reportFlag(folder, 0)} ${process.env.PYTEST_ADDOPTS ?? ""}`.trim() };
}

/** Whether a run's output shows that a test, or a pytest that it started, met the variable. */
export function requestWasSeen(output: string): boolean {
  return (
    output.includes("PYTEST_ADDOPTS") ||
    (output.match(/pytest-0\.xml/g) ?? []).length > 1 ||
    output.includes("--junitxml=")
  );
}

function reportFlag(folder: string, number: number): string {
  return `--junitxml=${quoted(join(folder, `pytest-${number}.xml`))}`;
}

/** Each pytest gets a file of its own. A `--junitxml` that the command has already comes later, and wins. */
export function withReportFlags(command: string, folder: string): string {
  return splitCommand(command)
    .map(({ text, joint }, at) => text.replace(PYTEST, (start) => `${start} ${reportFlag(folder, at)}`) + joint)
    .join("");
}
