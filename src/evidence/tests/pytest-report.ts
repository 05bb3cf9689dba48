// How pytest is asked for its report without changing what the tests see or what the project has set.
import { posix } from "node:path";
import { PYTEST_REPORTS, reportFlag, startsPytest } from "./pytest-flag.ts";
import { isRunner, type PlacedStep, type Read } from "./steps.ts";
import { PYTHON_FILES } from "./suggest.ts";

const SETTINGS = ["pytest.ini", ".pytest.ini", "pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"];
const ADDOPTS = /^addopts\s*[=:].*(?:\n[ \t"'\]].*)*/m;

/** The options that pytest takes from the project's settings and the user's environment. */
export function pytestOptions(steps: PlacedStep[], read: Read): string {
  const folders = [...new Set([".", ...steps.map(({ cwd }) => cwd)])];
  const files = folders.flatMap((folder) => SETTINGS.map((name) => read(posix.join(folder, name)) ?? ""));
  return [process.env.PYTEST_ADDOPTS, ...files.map((text) => ADDOPTS.exec(text)?.[0])].join(" ");
}

/** The variables for a run. There are none where the project has its own say about the report. */
export function pytestRequest(
  command: string,
  steps: PlacedStep[],
  read: Read,
  folder: string,
): Record<string, string> {
  const texts = steps.map(({ text }) => text).join("\n");
  if (/--junit-?xml|no:junitxml/.test(`${texts} ${pytestOptions(steps, read)}`)) return {};
  if (startsPytest(command)) return { [PYTEST_REPORTS]: folder };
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
