import { posix } from "node:path";
import { mayPassOver } from "./gradle.ts";
import { type List, pathWord, type Read, stepsOf } from "./steps.ts";
import { MOCHA_FLAGS, suggestForScript } from "./suggest-node.ts";
import { watchModeIn } from "./watch-mode.ts";
import { manifestIn, scriptOf } from "./workspaces.ts";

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

const MOST_TESTS_READ = 20;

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
export function suggestCommands(read: Read, list: List = () => []): Commands {
  const has = (path: string): boolean => read(path) !== null;
  const wrapper = (name: string, program: string): string => (has(name) ? `./${name}` : program);
  const found = { ...forNode(read, list), ...forPython(read, list) };
  if (has("go.mod")) found.Go = RUNNER_COMMANDS.Go;
  if (has("Cargo.toml")) found.Cargo = RUNNER_COMMANDS.Cargo;
  // A failure would end the build before the modules that depend on its own. Older Surefire trims a hook off the stack.
  if (has("pom.xml"))
    found.Maven = `${wrapper("mvnw", "mvn")} -B test -Dmaven.test.failure.ignore -DtrimStackTrace=false`;
  const gradle = ["build", "settings"].flatMap((name) => read(`${name}.gradle`) ?? read(`${name}.gradle.kts`) ?? []);
  if (gradle.length > 0) {
    // Android's `test` only stands for other tasks, so cleaning it cleans nothing.
    const tasks = /android/i.test(gradle.join()) ? "test --rerun-tasks" : "cleanTest test --no-build-cache";
    found.Gradle = `${wrapper("gradlew", "gradle")} ${tasks} --continue`;
  }
  if (has("CMakeLists.txt")) found.CTest = forCmake(list);
  if (has(".rspec") || has("spec/spec_helper.rb"))
    found.RSpec = `${has("Gemfile") ? "bundle exec " : ""}rspec --format json --backtrace`;
  if (["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"].some(has)) {
    const program = /"phpunit\/phpunit"/.test(read("composer.json") ?? "") || has("vendor/bin/phpunit");
    found.PHPUnit = `${program ? "vendor/bin/" : ""}phpunit --log-junit .phpunit.cache/junit.xml`;
  }
  return { ...found, ...forDotnet(read, list) };
}

/** Why a test command could never show red or green, as far as that is plain before it runs. */
export function testCommandProblems(command: string, read: Read, list: List): string[] {
  const steps = stepsOf(command, read, list);
  return [watchModeIn(command, steps, read), mayPassOver(command, steps)].filter((problem) => problem !== null);
}

function forCmake(list: List): string {
  const held = list("build");
  const folder = held.length === 0 || held.includes("CMakeCache.txt") ? "build" : "cmake-build";
  const ctest = `ctest --test-dir ${folder}${process.platform === "win32" ? " -C Debug" : ""}`;
  return `cmake -S . -B ${folder} && cmake --build ${folder} && ${ctest} --output-on-failure --output-junit junit.xml`;
}

function forDotnet(read: Read, list: List): Commands {
  const builds = list(".").filter((name) => /\.(?:slnx?|[cf]sproj)$/.test(name));
  const [first] = [...builds.filter((name) => name.includes(".sln")), ...builds];
  if (!first) return {};
  if (read("global.json")?.includes("Microsoft.Testing.Platform")) return { dotnet: "dotnet test --report-trx" };
  return { dotnet: `dotnet test${builds.length > 1 ? ` ${pathWord(first)}` : ""} --logger trx` };
}

function forPython(read: Read, list: List): Commands {
  const has = (path: string): boolean => read(path) !== null;
  const usesPytest = PYTHON_FILES.some((path) => /pytest|conftest/.test(has(path) ? path + read(path) : ""));
  if (has("manage.py") && !usesPytest) return { Django: `${python(has)} manage.py test --noinput -v 2` };
  const testsIn = (folder: string): string[] => list(folder).filter((name) => /^test.*\.py$/.test(name));
  const folder = ["tests", "test", "."].find((each) => testsIn(each).length > 0) ?? ".";
  const sources = testsIn(folder)
    .slice(0, MOST_TESTS_READ)
    .map((name) => read(posix.join(folder, name)))
    .join("\n");
  if (!usesPytest && /\bunittest\b/.test(sources) && !/\bpytest\b|^(?:async )?def test/m.test(sources)) {
    const isFound = folder === "." || has(`${folder}/__init__.py`);
    return { unittest: `${python(has)} -m unittest${isFound ? "" : ` discover -s ${folder}`} -v` };
  }
  return PYTHON_FILES.some(has) || sources ? { pytest: RUNNER_COMMANDS.pytest.replace("python3", python(has)) } : {};
}

function python(has: (path: string) => boolean): string {
  if (has("uv.lock")) return "uv run python";
  if (has("poetry.lock")) return "poetry run python";
  const windows = process.platform === "win32";
  const venv = [".venv", "venv"].find((folder) => has(`${folder}/pyvenv.cfg`));
  if (venv) return windows ? `${venv}/Scripts/python` : `${venv}/bin/python`;
  return windows ? "python" : "python3";
}

function forNode(read: Read, list: List): Commands {
  if (read("package.json") === null) return {};
  const own = suggestForScript(read, list);
  if (own) return { [own.runner]: own.command };
  const manifest = manifestIn(".", read);
  const packages = { ...manifest.dependencies, ...manifest.devDependencies };
  if ("vitest" in packages) return { Vitest: RUNNER_COMMANDS.Vitest };
  if ("jest" in packages || manifest.jest) return { Jest: RUNNER_COMMANDS.Jest };
  if ("mocha" in packages) return { Mocha: `npx --no-install mocha ${MOCHA_FLAGS}` };
  // Another runner's tests would not load under node:test.
  const script = scriptOf(manifest, "test");
  return script === "" || script.includes("no test specified") ? { "node:test": RUNNER_COMMANDS["node:test"] } : {};
}
