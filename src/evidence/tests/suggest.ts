import { parseJson } from "../../protocol/or-null.ts";
import type { Read } from "./steps.ts";

/** A test command by its runner's name. */
type Commands = Record<string, string>;

/** For each runner, a command that runs every test, goes on after a failure and gives a report. */
export const RUNNER_COMMANDS = {
  "node:test": "node --test --test-reporter=tap",
  Vitest: "npx --no-install vitest run --reporter=default --reporter=tap-flat",
  Jest: "npx --no-install jest --json",
  // runTests asks pytest for its report with a flag of its own.
  pytest: "python3 -m pytest --continue-on-collection-errors",
  Go: "go test -json ./...",
  Cargo: "cargo test --workspace --no-fail-fast",
} satisfies Commands;

interface Manifest {
  scripts?: { test?: unknown; pretest?: unknown };
  dependencies?: Record<string, unknown>;
  devDependencies?: Record<string, unknown>;
  jest?: unknown;
}

export const PYTHON_FILES = [
  "pytest.ini",
  "conftest.py",
  "tests/conftest.py",
  "pyproject.toml",
  "setup.cfg",
  "setup.py",
  "tox.ini",
  "requirements.txt",
  "requirements-dev.txt",
];

/** The test commands that suit a project, judged by its manifests. `read` gives null for a missing file. */
export function suggestCommands(read: Read): Commands {
  const has = (path: string): boolean => read(path) !== null;
  const found = forNode(read);
  if (has("manage.py") && !PYTHON_FILES.some((path) => read(path)?.includes("pytest")))
    found.Django = `${python(has)} manage.py test --noinput -v 2`;
  else if (PYTHON_FILES.some(has)) found.pytest = RUNNER_COMMANDS.pytest.replace("python3", python(has));
  if (has("go.mod")) found.Go = RUNNER_COMMANDS.Go;
  if (has("Cargo.toml")) found.Cargo = RUNNER_COMMANDS.Cargo;
  return found;
}

function python(has: (path: string) => boolean): string {
  if (has("uv.lock")) return "uv run python";
  if (has("poetry.lock")) return "poetry run python";
  const windows = process.platform === "win32";
  const venv = [".venv", "venv"].find((folder) => has(`${folder}/pyvenv.cfg`));
  if (venv) return windows ? `${venv}/Scripts/python` : `${venv}/bin/python`;
  return windows ? "python" : "python3";
}

function forNode(read: Read): Commands {
  const text = read("package.json");
  if (text === null) return {};
  const manifest = parseJson<Manifest>(text) ?? {};
  const script = typeof manifest.scripts?.test === "string" ? manifest.scripts.test.trim() : "";
  // The project's own script knows its flags, and npm hands further ones to its last command.
  const last = script.split(/&&|\|\||;/).at(-1) ?? "";
  if (/(?:^|[\s/])vitest(?:\s|$)/.test(last)) {
    const once = /\s(?:--)?run\b/.test(last) ? "" : " --run";
    return { Vitest: `npm test --${once} --reporter=default --reporter=tap-flat` };
  }
  if (/(?:^|[\s/])jest(?:\.js)?(?:\s|$)|react-scripts test/.test(last))
    return { Jest: `npm test -- --json${/--watch|react-scripts/.test(last) ? " --watchAll=false --watch=false" : ""}` };
  if (/(?:^|[\s/])_?mocha(?:\s|$)/.test(last))
    return { Mocha: `npm test -- --reporter xunit${/\s(?:--bail|-b)\b/.test(last) ? " --no-bail" : ""}` };
  if (/\b(?:node|tsx)\s(?:.*\s)?--test(?:\s|$)/.test(script)) {
    // Node ignores flags after the file names, so the script is spelt out with the reporter in place.
    const command = script
      .replace(/\s--test-reporter(?:-destination)?[= ]\S+|\s--watch(?=\s|$)/g, "")
      .replace(/\s--test(?=\s|$)/g, " --test --test-reporter=tap")
      .replace(/(^|&& )(?=(?:tsx|tsc|c8|nyc|cross-env|eslint|biome)\s)/g, "$1npx --no-install ");
    return { "node:test": manifest.scripts?.pretest ? `npm run pretest && ${command}` : command };
  }
  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  if ("vitest" in packages) return { Vitest: RUNNER_COMMANDS.Vitest };
  if ("jest" in packages || manifest.jest) return { Jest: RUNNER_COMMANDS.Jest };
  // Another runner's tests would not load under node:test.
  return script === "" || script.includes("no test specified") ? { "node:test": RUNNER_COMMANDS["node:test"] } : {};
}
